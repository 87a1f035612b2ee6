"""Puts a Query into words. Words that cannot say all of it must not say something else, so then it stays SQL."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlglot import exp

from figloop.queries.guards import only_case, unguarded
from figloop.queries.nodes import Node, aggregates_in, bare, columns_in, conditions_in, tested_for_a_value
from figloop.queries.phrases import Phrases
from figloop.queries.query import Query, Ranking
from figloop.queries.stages import Source, Stage
from figloop.text import listing

_SAID = {"expressions", "from_", "joins", "where", "group", "having", "qualify", "order", "limit", "distinct"}
_SAID |= {"with_", "windows"}


def phrase(query: Query, node: Node) -> str:
    """One of its resolved expressions, such as a key."""
    return _phrases(query)(node)


def in_words(
    query: Query,
    fixed: Mapping[int, str] | None = None,
    *,
    lead: str = "",
    names_keys: bool = False,
    untouched: str = " as is",
    as_prose: bool = False,
) -> str:
    """`fixed` has the one value of some keys, by their place, for a series that shows a part of the result.

    `lead` says how rows are shown, as in "histogram of". With `names_keys`, rows are said to be against their keys.
    `untouched` follows a column whose rows are not combined.
    """
    say = replace(_phrases(query), as_prose=as_prose)
    return _said(say, fixed or {}, lead, names_keys=names_keys, untouched=untouched)


def is_said_in_full(query: Query) -> bool:
    """Its words need no SQL."""
    say = _phrases(query)
    _said(say, {}, names_keys=True)
    return not say.left_as_sql


def rows_in_words(query: Query) -> str:
    """Only which rows count, for a caption. Empty if all do."""
    return _rows(replace(_phrases(query), as_prose=True), []).lstrip(", ")


def in_prose(query: Query, node: Node) -> str:
    """One of its resolved expressions, for a caption."""
    return replace(_phrases(query), as_prose=True)(node)


def _said(
    say: Phrases, fixed: Mapping[int, str], lead: str = "", *, names_keys: bool = False, untouched: str = " as is"
) -> str:
    query = say.query
    if not query.outputs or not query.path or not all(map(_can_be_said, query.stages)) or _hides_a_step(query):
        say.left_as_sql.append(query.tree)
        part = f", for {listing(fixed.values())}" if fixed else ""
        return f"{lead} {' '.join(query.sql.split())}{part}".strip()
    value = query.value
    keys = [query.outputs[place] for place in query.key_places(len(query.outputs)) if place not in fixed]
    keys = [key for key in keys if not isinstance(key, exp.Explode)]  # The value names its own parts.
    keys = [key for key in keys if not key.is_string]  # A fixed label tells no rows apart.
    is_as_it_is = not (query.combines_rows or value.form or lead)
    subject = say(value.subject) if value.form != "ratio" else say(query.outputs[query.place])
    words = f"{lead} {subject}".strip() + (untouched if is_as_it_is else "")
    if unlisted := _unlisted_groups(query):
        words += f" for each {say.listed(unlisted)}"
    if keys and (names_keys or not is_as_it_is):
        words += f" {'against' if names_keys and not query.combines_rows else 'by'} {say.listed(keys)}"
    own = [
        f"{say(query.outputs[place])} is {text}" for place, text in fixed.items() if not query.outputs[place].is_string
    ]
    return words + _rows(say, own, _form(query, say))


def _unlisted_groups(query: Query) -> list[Node]:
    """It is grouped by these without selecting them, so one key has several values."""
    listed = {column for key in query.keys for column in columns_in(key)}
    groups = next((stage.groups for stage, _ in query.path if stage.combines_rows), [])
    return [group for group in groups if group not in query.outputs and not listed.issuperset(columns_in(group))]


def _phrases(query: Query) -> Phrases:
    return Phrases(query, _subquery)


def _subquery(say: Phrases) -> str:
    query, words = say.query, _said(say, {}, untouched="")
    if query.table and len(query.tables) > 1:
        return f"{words}, from {query.table.title}"
    return f"{words} over all rows" if query.combines_rows and not query.keys and not query.filters else words


def _can_be_said(stage: Stage) -> bool:
    group = stage.select.args.get("group")
    has_subtotals = group is not None and group.find(exp.Rollup, exp.Cube, exp.GroupingSets) is not None
    is_plain = {name for name, clause in stage.select.args.items() if clause} <= _SAID and not has_subtotals
    has_a_count = stage.limit is not None or not stage.select.args.get("limit")
    return is_plain and has_a_count and all(map(_can_be_named, stage.sources))


def _hides_a_step(query: Query) -> bool:
    """An expression that stays SQL would not show what an earlier step grouped its statistics by."""
    say, outermost = _phrases(query), query.stages[0]
    say(query.outputs[query.place])
    return any(outermost.stage_of(node) is not outermost for part in say.left_as_sql for node in aggregates_in(part))


def _can_be_named(source: Source) -> bool:
    if source.stacked:
        arranged = sorted if source.node.args.get("by_name") else list
        are_alike = all(arranged(stage.names or ()) == arranged(source.names or ()) for stage in source.stacked)
        return are_alike and all(map(_is_a_whole_table, source.stacked))
    return source.names is not None and (source.stage is None or _can_be_said(source.stage))


def _is_a_whole_table(stage: Stage) -> bool:
    """With at most a label beside its own columns."""
    select = stage.select
    is_plain = {name for name, clause in select.args.items() if clause} == {"expressions", "from_"}
    parts = [part.unalias() for part in select.expressions]
    return (
        is_plain and stage.sources[0].table is not None and all(part == exp.Star() or part.is_string for part in parts)
    )


def _rows(say: Phrases, fixed: list[str], form: str = "") -> str:
    """Which rows count, in the order in which that is decided. A share or a running total has its place in that."""
    query = say.query
    filters, afterwards, is_combined = list[str](), list[str](), False
    windowed = next((stage for stage in query.stages if _has_a_window(stage)), None) if query.value.window else None
    for stage, source in reversed(query.path):
        if source.stacked:
            afterwards.append(f"from {listing(_title_of(part) for part in source.stacked)} together")
        afterwards += [_joined(say, stage, other) for other in stage.sources if other is not source]
        clauses = say.all_of([test for test in stage.filters if not _goes_without_saying(test, query)])
        if is_combined:
            afterwards += [f"keeping those where {clause}" for clause in clauses]
        else:
            filters += clauses
        afterwards += _choices(stage, say, form if stage is windowed else "")
        is_combined |= stage.combines_rows or stage.limit is not None or _has_a_window(stage)
    conditions = list(dict.fromkeys([*filters, *fixed]))
    where = f" where {' and '.join(conditions)}" if conditions else ""
    return ", ".join([where, *afterwards, *([form] if form and not windowed else [])])


def _title_of(stage: Stage) -> str:
    table = stage.sources[0].table
    return table.title if table else ""


def _goes_without_saying(test: Node, query: Query) -> bool:
    """That a row needs what is drawn of it, and that an infinite value cannot be drawn."""
    drawn = [unguarded(output) for output in query.outputs]
    if (needed := tested_for_a_value(test)) is not None:
        return needed in drawn or any(needed in columns_in(output) for output in query.outputs)
    infinite = test.find(exp.IsInf)
    is_only_that = infinite is not None and test in (exp.not_(infinite), exp.not_(infinite.is_(exp.true())))
    return is_only_that and infinite is not None and unguarded(infinite.this) in drawn


def _has_a_window(stage: Stage) -> bool:
    return any(projection.find(exp.Window) for projection in stage.select.expressions)


def _choices(stage: Stage, say: Phrases, form: str) -> Iterator[str]:
    """What a SELECT does after its WHERE, in DuckDB's order."""
    yield from _kept_by(stage, "having", say)
    if form:
        yield form
    yield from _kept_by(stage, "qualify", say)
    if distinct := stage.select.args.get("distinct"):
        on = distinct.args.get("on")
        keys = on.expressions if on else [] if stage.select.is_star else stage.select.expressions
        yield f"each {say.listed(map(stage.resolved, keys))} once" if keys else "repeated rows once"
    if stage.limit is not None and stage.order:
        by, is_largest_first = stage.order[0]
        yield say.ranked(Ranking(stage.limit, stage.resolved(by), is_largest_first))
    elif stage.limit is not None:
        yield f"the first {stage.limit:,}"


def _kept_by(stage: Stage, clause: str, say: Phrases) -> list[str]:
    return [f"keeping those where {words}" for words in say.all_of(stage.filters_in(clause))]


def _joined(say: Phrases, stage: Stage, other: Source) -> str:
    series = other.node.find(exp.GenerateSeries)
    if series and series.find(exp.Interval) and other.join and other.join.side in ("FULL", "RIGHT"):
        return "with the periods that have no rows"
    if other.stage:
        inner = say.query.inner(other.stage.select)
        if inner.table and not inner.combines_rows:
            name = inner.table.title + _rows(say.of(inner), [])
        else:
            name = f"({_said(say.of(inner), {})})"
    else:
        name = other.table.title if other.table else other.alias
    join = other.join or next(source.join for source in stage.sources if source.join)
    tests = [stage.resolved(test) for test in conditions_in(join.args.get("on"))]
    on = [*(key.name for key in join.args.get("using") or ()), *(_match(test, say) for test in tests)]
    verb = {"ANTI": "with no match in", "SEMI": "with a match in"}.get(join.kind, "joined with")
    return f"{verb} {name}" + (f" on {listing(on, 9)}" if on else "")


def _match(test: Node, say: Phrases) -> str:
    is_by_name = isinstance(test, exp.EQ) and say(test.this) == say(test.expression)
    return say(test.this) if is_by_name else say(test)


def _form(query: Query, say: Phrases) -> str:
    value, window = query.value, query.value.window
    if value.form == "index" and window is not None and (base := only_case(bare(window.this.this))):
        return f"as an index that is {value.factor:g} where {say(base[0])}{say.along(window)}"
    is_percent = value.factor == 100 and value.form in ("share", "growth", "rate")
    factor = "" if value.factor == 1 or value.form == "ratio" or is_percent else f", times {value.factor:g}"
    if window is None:
        return "in percent" if is_percent else factor.removeprefix(", ")
    if value.form == "share":
        groups = window.args.get("partition_by")
        whole = f"the total of each {say.listed(groups)}" if groups else "their total"
        return f"as a {'percentage' if is_percent else 'share'} of {whole}{factor}"
    if value.form == "cumulative":
        return f"added up{say.along(window)}{factor}"
    if value.form == "rolling":
        how = "summed" if isinstance(window.this, exp.Sum) else "averaged"
        return f"{how} {say.stretch(window) or say(window)}{say.along(window)}{factor}"
    before = say.earlier(window)
    return f"as the {value.form}{' in percent' if is_percent else ''} from the {before}{say.along(window)}{factor}"
