"""What a tool-using run shows of itself as it goes."""

import json
from typing import Literal, NamedTuple

from figloop.text import printable, shorten
from figloop.tools.protocols.base import ParsedReply, Step


class Trace(NamedTuple):
    kind: Literal["thought", "action", "observation", "error", "answer", "plan", "critique", "note"]
    text: str


def described(event: ParsedReply | Step) -> list[Trace]:
    if isinstance(event, Step):
        action = f"{event.call.name} {json.dumps(event.call.arguments, ensure_ascii=False)}"
        lines = [Trace("action", action), Trace("error" if event.result.is_error else "observation", event.text)]
    else:
        remark = "" if event.answer else event.remark.partition("\n")[0]
        lines = [Trace("thought", event.thought), Trace("answer", event.answer or ""), Trace("note", remark)]
    return [Trace(kind, printable(shorten(text, 600))) for kind, text in lines if text]
