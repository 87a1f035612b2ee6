"""The exceptions that scripts for 0.2 catch."""

from collections.abc import Iterable

from figloop.errors import ConfigError


class AgentNameConflict(Exception):
    """Several agents of a group have the name that was looked up."""


class NoEligibleSpeaker(Exception):
    """Nobody may speak next, which ends a group chat."""


class UndefinedNextAgent(Exception):
    """The candidates for the next turn are not of the group."""


class InvalidCarryOverType(Exception):
    """A carryover is neither text nor a list."""


class SenderRequired(Exception):
    """For scripts that catch it. A trigger that is a name does not match where there is no sender."""


class MisuseError(AssertionError, ValueError, RuntimeError):
    """A slip in a script. 0.2 asserts against most, and a script may catch any of the three."""


class NoModelError(ConfigError, ValueError):
    pass


class UnsupportedError(TypeError, ValueError):
    pass


def refuse(where: str, unsupported: Iterable[str]) -> None:
    if name := min(unsupported, default=None):
        raise UnsupportedError(f"figloop.classic does not support {name!r} in {where}. See docs/classic.md.")
