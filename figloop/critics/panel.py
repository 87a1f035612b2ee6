"""Several critics at once. All must approve."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from figloop.critics.critic import Critic, refuse_the_measuring_critics_name
from figloop.critics.function_critic import CriticFunction, FunctionCritic
from figloop.errors import InputError
from figloop.records import MEASURING_CRITIC

if TYPE_CHECKING:
    from figloop.models.roles import RoleModel

MAX_CRITICS = 8
_DEFAULT_NAME = "critic"
# Copies of one model with one prompt would only agree with themselves, so each seat looks harder at one thing.
_CONCERNS = [
    "accuracy: whether it answers the request, and says nothing false",
    "legibility: labels, sizes, colours and clutter",
    "honesty: whether scales, baselines or missing context could mislead",
    "clarity: whether a reader from another field would understand it",
    "layout: alignment and the use of space",
    "accessibility: for colour-blind readers, and in black and white",
    "wording: of titles, labels and legends",
    "form: whether another kind of figure would show it better",
]

Critics = int | Sequence[str | Critic | CriticFunction]
"""So many vision critics; or a list of `NAME[@MODEL][=CONCERN]`, critic agents, and functions of the Evidence."""


class _Seat(NamedTuple):
    name: str
    model: str | None
    concern: str


def asks_for_models(critics: Critics) -> bool:
    return isinstance(critics, int) or any(isinstance(critic, str) for critic in critics)


def own_critics(critics: Critics) -> list[Critic]:
    """Those that need no model of figloop's finding."""
    listed = [] if isinstance(critics, int) else [critic for critic in critics if not isinstance(critic, str)]
    agents = [critic.name for critic in listed if isinstance(critic, Critic)]
    for name in agents:
        refuse_the_measuring_critics_name(name)
    taken = {MEASURING_CRITIC, _DEFAULT_NAME, *agents, *(seat.name for seat in _seats(critics))}
    return [critic if isinstance(critic, Critic) else FunctionCritic(critic, taken) for critic in listed]


def vision_critics(critics: Critics, find: Callable[[str | None], "RoleModel | None"]) -> list[Critic]:
    """`find` finds a model by its name, or the configured critic for None."""
    from figloop.critics.vision import VisionCritic

    seats = _seats(critics)
    if not seats:
        has_one = any(isinstance(critic, VisionCritic) for critic in own_critics(critics))
        found = None if has_one else find(None)
        return [VisionCritic(_DEFAULT_NAME, found.client, optional=not found.insisted)] if found else []
    panel: list[Critic] = []
    for name, model, concern in seats:
        if (found := find(model)) is None:
            raise InputError(
                f'The critic {name} has no model. Tag one "critic" in OAI_CONFIG_LIST, or write {name}@MODEL.'
            )
        panel.append(VisionCritic(name, found.client, concern=concern))
    return panel


def _seats(critics: Critics) -> list[_Seat]:
    if isinstance(critics, int):
        if not 1 <= critics <= MAX_CRITICS:
            raise InputError(f"--critics must be from 1 to {MAX_CRITICS}.")
        concerns = _CONCERNS[:critics] if critics > 1 else [""]
        return [_Seat(f"critic_{number}", None, concern) for number, concern in enumerate(concerns, 1)]
    seats: list[_Seat] = []
    for words in (critic for critic in critics if isinstance(critic, str)):
        match = re.fullmatch(r"([^@=]+)(?:@([^=]+))?(?:=(.*))?", words.strip(), re.DOTALL)
        if not match or match[1].strip() in (MEASURING_CRITIC, *(seat.name for seat in seats)):
            raise InputError(f"--critic {words!r} needs the form NAME[@MODEL][=CONCERN], with a name of its own.")
        name, model, concern = (part.strip() for part in match.groups(""))
        seats.append(_Seat(name, model or None, concern))
    if len(seats) > MAX_CRITICS:
        raise InputError(f"A panel may have {MAX_CRITICS} critics. Name fewer.")
    return seats
