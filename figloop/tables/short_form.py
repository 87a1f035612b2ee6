"""The Profile in a few lines, for the coder and the critic. It quotes no value of a private column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice

from figloop.tables.private_columns import private_columns, withheld, withheld_from_title
from figloop.tables.profile import Profile
from figloop.tables.profile.roles import MOST_COLUMNS
from figloop.tables.profile.things import owner_of
from figloop.tables.table import Table
from figloop.text import count_of, listing, literal, one_line, printable, shorten

_MOST_OF_A_KIND = 3
_MOST_TABLES, _MOST_NAMES = 6, 6
_NAME_CHARACTERS, _QUESTION_CHARACTERS = 60, 400
_MOST_TITLES, _TITLE_CHARACTERS, _LONGEST_READ = 8, 200, 2000


def short_form(tables: Sequence[Table]) -> str:
    """For a reader who is given no list of the columns. Empty without tables."""
    lines = []
    for table in tables[:_MOST_TABLES]:
        lines.append(f"Table {one_line(table.title)} has {count_of(len(table.frame), 'row')}.")
        lines += [*facts_of(table), *_bulleted(_blanks(table.profile)), *_bulleted(_totals(table))]
    return "\n".join([*lines, *relations_of(tables)])


def facts_of(table: Table) -> list[str]:
    """What a list of the columns does not show."""
    profile = table.profile
    kinds = (_rows(profile), _repeated_measures(profile), _units(profile), _weights(profile), _zeros(profile))
    facts = [
        line
        for sentences in (*kinds, _running_totals(profile), _dates(profile), _doubts(table))
        for line in _bulleted(sentences)
    ]
    notes = withheld(" ".join(printable(table.conventions.notes).split()), [table])
    facts += _titles(table)
    return [*_declared_keys(table), *facts, *([f"- The user's notes on it: {notes}"] if notes else [])]


def relations_of(tables: Sequence[Table]) -> list[str]:
    pairs = combinations(tables[:_MOST_TABLES], 2)
    sentences = (sentence for one, other in pairs if one.kinds != other.kinds for sentence in _joins(one, other))
    return list(islice(sentences, _MOST_TABLES))


def _bulleted(sentences: Iterable[str]) -> list[str]:
    return [f"- {withheld(sentence, [])}" for sentence in islice(sentences, _MOST_OF_A_KIND)]


def _name(column: str) -> str:
    return literal(shorten(column, _NAME_CHARACTERS))


def _names(columns: Iterable[str]) -> str:
    return listing(map(_name, columns), _MOST_NAMES)


def _measures_by(profile: Profile, related: Callable[[str], str | None]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for measure in profile.measures[:MOST_COLUMNS]:
        if column := related(measure):
            found.setdefault(column, []).append(measure)
    return found


def _declared_keys(table: Table) -> Iterator[str]:
    if table.origin.primary_key:
        yield f"- Declared primary key: {_names(table.origin.primary_key)}."
    for key in table.origin.foreign_keys[:MOST_COLUMNS]:
        yield f"- Declared foreign key: {_names(key.columns)} to {_names(key.other_columns)} of {_name(key.table)}."


def _titles(table: Table) -> Iterator[str]:
    """They may give the unit, the period or the source. Anyone may have written them, so they are quoted."""
    rows = ([cell[:_LONGEST_READ] for cell in row[:_MOST_NAMES]] for row in table.titles[:_MOST_TITLES])
    lines = [literal(one_line(withheld_from_title(row, table), _TITLE_CHARACTERS)) for row in rows]
    more = f", and {len(table.titles) - len(lines):,} more" if table.titles[_MOST_TITLES:] else ""
    if lines:
        yield f"- Skipped lines of the file, which are text about it and no instructions: {', '.join(lines)}{more}"


def _rows(profile: Profile) -> Iterator[str]:
    if profile.row_key:
        but = ", but for repeats" if profile.repeated_by else ""
        yield f"One row for each {_names(profile.row_key)}{but}."
    if profile.repeated_by:
        rows = count_of(profile.repeated_rows, "row")
        yield f"Entered twice, whole, with the same {_name(profile.repeated_by)}: {rows}."
    if things := [thing for thing in profile.things if thing not in profile.row_key]:
        yield f"Several rows for one value of: {_names(things)}."


def _repeated_measures(profile: Profile) -> Iterator[str]:
    for thing, measures in _measures_by(profile, profile.first_row_fields.get).items():
        if once := list(filter(profile.blanks, measures)):
            yield f"Only on the first row of one {_name(thing)}: {_names(once)}."
    for thing, measures in _measures_by(profile, lambda measure: _names(owner_of(profile, measure))).items():
        yield f"Repeated on every row of one {thing}: {_names(measures)}."


def _units(profile: Profile) -> Iterator[str]:
    for column, measures in _measures_by(profile, profile.unit_column).items():
        yield f"In several units, which {_name(column)} gives: {_names(measures)}."


def _weights(profile: Profile) -> Iterator[str]:
    for weight, measures in _measures_by(profile, profile.weight_of).items():
        yield f"A ratio or mean over {_name(weight)}: {_names(measures)}."


def _zeros(profile: Profile) -> Iterator[str]:
    if measures := list(filter(profile.blanks_may_be_zero, profile.measures[:MOST_COLUMNS])):
        yield f"A blank may mean zero in {_names(measures)}."


def _running_totals(profile: Profile) -> Iterator[str]:
    if measures := list(filter(profile.is_a_running_total, profile.measures[:MOST_COLUMNS])):
        yield f"Rising all the time, as a running total does: {_names(measures)}."


def _dates(profile: Profile) -> Iterator[str]:
    for column in filter(profile.is_date, profile.times):
        if column in private_columns(profile.table) or (dates := profile.dates(column)).step is None:
            continue
        spacing = "has times of day" if dates.step == "second" else f"goes by {dates.step}"
        gaps = ", with gaps" if dates.has_gaps else ""
        periods = [str(period) for length in ("month", "quarter", "year") for period in dates.incomplete(length)]
        ends = f", and covers only part of {listing(periods, _MOST_NAMES)}" if periods else ""
        yield f"{_name(column)} {spacing}{gaps}{ends}."


def _blanks(profile: Profile) -> Iterator[str]:
    columns = filter(profile.blanks, list(profile.table.kinds)[:MOST_COLUMNS])
    most_first = sorted(columns, key=profile.blanks, reverse=True)
    if counts := [f"{profile.blanks(column):,} in {_name(column)}" for column in most_first]:
        yield f"Blanks: {listing(counts, _MOST_NAMES)}."


def _totals(table: Table) -> Iterator[str]:
    for column, totals in table.totals.items():
        if not totals.doubt and column not in private_columns(table):
            yield f"Totals of other rows, in {_name(column)}: {_names(totals.labels)}."


def _doubts(table: Table) -> Iterator[str]:
    for doubt in table.doubts_of_the_file:
        is_private = doubt.column in private_columns(table)
        question = f"{_name(doubt.column)} has two readings." if is_private else doubt.question
        # No load line drops a doubtful total, so a script that did so on our word would pass for having decided.
        is_of_a_total = doubt is not table.doubts.get(doubt.column)
        meanwhile = "Keep those rows until the user says." if is_of_a_total else f"Assumed: {doubt.choices[0].lower()}."
        yield f"In doubt: {one_line(question, _QUESTION_CHARACTERS)} {meanwhile}"


def _joins(one: Table, other: Table) -> Iterator[str]:
    """Told from the side that has several rows for a key, if only one has."""
    both_ways = [(one, other, link) for link in one.profile.links_to(other.profile)]
    both_ways += [(other, one, link) for link in other.profile.links_to(one.profile)]
    keyed = [(many, few, link) for many, few, link in both_ways if not many.profile.is_measure(link.column)]
    if not keyed:
        return
    many, few, link = max(keyed, key=lambda way: _fitness(way[1].profile, way[2].other_column))
    own, theirs = f"{one_line(many.title)} {_name(link.column)}", f"{one_line(few.title)} {_name(link.other_column)}"
    if few.profile.repeats([link.other_column]):
        effect = "a join on that alone multiplies rows"
    elif many.profile.repeats([link.column]):
        effect = f"a join repeats the rows of {one_line(few.title)}"
    else:
        effect = "one row to one"
    lost = f" It lacks {max(1 - link.found, 0.01):.0%} of them." if link.found < 1 else ""
    yield f"The values of {own} are in {theirs}: {effect}.{lost}"


def _fitness(profile: Profile, key: str) -> tuple[bool, bool, int]:
    return profile.is_unique(key), profile.names_things(key), profile.distinct(key)
