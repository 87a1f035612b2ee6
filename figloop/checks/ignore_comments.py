"""`# figloop: ignore RULE` in a user's script."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from functools import lru_cache

from figloop.editing.source import ScriptSource

_COMMENT = re.compile(r"#\s*figloop:\s*ignore\s+([a-z]+(?:-[a-z]+)*(?:\s*,\s*[a-z]+(?:-[a-z]+)*)*)")


@lru_cache(maxsize=16)
def ignored_lines(script: str, users_script: str) -> frozenset[tuple[str, int]]:
    """Pairs of a rule and a line. A comment counts only on a statement on which the user put it."""
    own = {(rule, ast.dump(statement)) for rule, statement in _comments(users_script)}
    return frozenset(
        (rule, line)
        for rule, statement in (_comments(script) if own else ())
        if (rule, ast.dump(statement)) in own
        for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
    )


def rules_named(script: str) -> set[str]:
    return {rule for rule, _ in _comments(script)}


def _comments(script: str) -> Iterator[tuple[str, ast.stmt]]:
    """A comment on a line of its own is about the statement below it."""
    if "figloop:" not in script:
        return
    try:
        source, tokens = ScriptSource(script), list(tokenize.generate_tokens(io.StringIO(script).readline))
    except (SyntaxError, tokenize.TokenError):
        return
    for token in tokens:
        if token.type == tokenize.COMMENT and (match := _COMMENT.search(token.string)):
            statement = source.statement_at(token.start[0] + token.line.lstrip().startswith("#"))
            yield from ((rule.strip(), statement) for rule in match[1].split(",") if statement)
