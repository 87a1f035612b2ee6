"""All that the drawing coder may call: the canvas tools, and those that only it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from autogen_core.tools import ToolResult, Workbench
from pydantic import Field

from figloop.creators.placing.tools import PlacingTools
from figloop.errors import InputError
from figloop.tools.protocols.base import ParsedReply, Step
from figloop.tools.toolbox import Tool, Toolbox, text_result
from figloop.tools.workbenches import CombinedWorkbench

if TYPE_CHECKING:
    from figloop.creators.placing.numbers import ClaimedNumbers

_MOST_LEFT_OUT = 20


@dataclass
class Closing:
    """What the coder says as it finishes."""

    left_out: Sequence[str] = ()
    note: str = ""


class DrawTools(CombinedWorkbench):
    def __init__(self, canvas: Workbench, placing: PlacingTools, numbers: "ClaimedNumbers | None") -> None:
        super().__init__([canvas, Toolbox([*placing.offered, Tool(self.finish)])])
        self._placing, self._numbers = placing, numbers
        self._has_failed = self._has_asked_to_finish = False
        self.closing: Closing | None = None

    def finish(self, left_out: Annotated[list[str], Field(max_length=_MOST_LEFT_OUT)], note: str = "") -> str:
        """Submit the drawing. `left_out` lists each part of the request that it does not carry out, and why.

        `note` is anything else that the user should know.
        """
        self.closing = Closing([part for part in left_out if part.strip()], note)
        self._has_asked_to_finish = True
        return "It is submitted, unless another call of this turn failed. Then correct that, and finish again."

    async def call_tool(self, name: str, arguments: Mapping[str, Any] | None = None, *_: Any, **__: Any) -> ToolResult:
        if self._numbers is None:
            return await super().call_tool(name, arguments)
        try:
            filled, claims = await self._numbers.filled(dict(arguments or {}))
        except InputError as error:
            return text_result(name, str(error), is_error=True)
        result = await super().call_tool(name, filled)
        self._numbers.keep([] if result.is_error else claims)
        return result

    def watch(self, event: ParsedReply | Step) -> None:
        """The loop refuses some calls itself, so only it knows of all that failed."""
        self._has_failed |= isinstance(event, Step) and event.result.is_error

    def has_finished(self) -> bool:
        """Asked after each turn. After a call that failed, the coder gets another."""
        has_failed = bool(self._placing.drop_what_waits()) or self._has_failed
        is_finished = self._has_asked_to_finish and not has_failed
        self._has_failed = self._has_asked_to_finish = False
        return is_finished
