"""The model that draws, by calling the canvas tools through an MCP client."""

import re
from collections.abc import Sequence

from autogen_core.models import LLMMessage, SystemMessage
from fastmcp import Client

from figloop.creators.coders.coder_pictures import request_message
from figloop.creators.coders.draw_tools import Closing, DrawTools
from figloop.creators.coders.feedback import current_source, feedback
from figloop.creators.coders.model_coder import REMARK_CHARACTERS, ModelCoder, question_for_the_user, request_paragraph
from figloop.creators.options import ResolvedOptions
from figloop.creators.placing.advice import advice_on
from figloop.creators.placing.materials import Materials
from figloop.creators.placing.numbers import ClaimedNumbers
from figloop.creators.placing.recipe import without_contents
from figloop.creators.placing.tools import PlacingTools
from figloop.creators.protocols import Brief, NoDraftError, QuestionError
from figloop.creators.unmet import left_out_by_the_coder
from figloop.errors import InputError
from figloop.models.client import ModelClient
from figloop.models.replies import fenced_blocks, prose_in, without_thinking
from figloop.records import Draft
from figloop.render import svg_document
from figloop.text import fenced, one_line, shorten
from figloop.tools.canvas import pages
from figloop.tools.canvas.canvas import Canvas
from figloop.tools.canvas.server import add_canvas_tools
from figloop.tools.canvas.tools import MAIN
from figloop.tools.loop import TOOL_SECONDS, ToolLoopResult, protocol_named, run_tools
from figloop.tools.mcp_server import new_server, text_in
from figloop.tools.mcp_workbench import McpWorkbench
from figloop.tools.toolbox import Toolbox

MAX_TURNS = 25
_RUNS_TO_PLACE = 4  # A plot is drawn, perhaps fixed, and exported, each within the limit for a script.
_COMMANDERS_TOOLS = ("create_svg", "export_svg")  # Models that are offered these call them over and over.
_DOCUMENT_CHARACTERS, _PART_CHARACTERS = 30_000, 300
_BARE_DOCUMENT = re.compile(r"(?ms)^<svg\b.*</svg>")
_LEFT_OUT = re.compile(r"(?im)^\W*left[ _]out\W*:[\s*]*(.*)$")
_PROMPT = """\
You draw what the user asks for on an SVG canvas. x runs right and y runs down from the top left, later shapes lie \
in front, and the bare canvas is white. The drawing is then measured for faults and reviewed, and you are told \
what to change.
"""
_WITH_TOOLS = """\
For boxes and arrows, use add_diagram, which needs no coordinates. For anything else, plan the layout, then make \
many tool calls in one turn. Give each shape a telling id and its colours as you add it. \
End a turn with finish to submit the drawing, or with inspect_progress if you need to see it first."""
_ONE_BY_ONE = "Give each shape a telling id and its colours as you add it. Use inspect_progress, and then finish."
_WITHOUT_TOOLS = """\
Reply with the whole document in one fenced svg block. Below it, write a line "Left out: …" for each part of the \
request that it does not carry out, or else "Left out: nothing".
"""


class DrawCoder(ModelCoder):
    def __init__(
        self,
        name: str,
        client: ModelClient,
        size: tuple[int, int],
        options: ResolvedOptions,
        materials: Materials,
    ) -> None:
        super().__init__(name, client, options.protocol)
        self._materials = materials
        self._size, self._settings = size, options.settings
        self._turns = MAX_TURNS * (1 if options.protocol == "native" else 3)  # A text protocol has one call a turn.
        self._server = new_server("canvas")
        self._tools = add_canvas_tools(self._server, options.limits, options.settings)

    async def _write(self, brief: Brief) -> Draft:
        document, broken = _starting_document(brief)
        async with Client(self._server) as client:
            canvas = self._tools.begin(document, brief.request, self._size)
            before = Canvas.of(document).document if document else canvas.document  # A new page is a change too.
            has_tools = self._has_tools
            numbers = ClaimedNumbers(self._materials.calculator) if self._materials.tables else None
            on_the_canvas = McpWorkbench(client, hidden=_COMMANDERS_TOOLS, fixed={"canvas": MAIN})
            tools = DrawTools(on_the_canvas, PlacingTools(canvas, self._materials), numbers)
            shown = canvas.document_in_short if has_tools else canvas.document_with_ids
            outcome = await run_tools(
                self._client,
                tools if has_tools else Toolbox([]),
                self._opening(brief, shown if document else "", broken, has_tools),
                protocol_named(self._protocol, drafting=True),
                max_turns=self._turns,
                tool_seconds=TOOL_SECONDS + _RUNS_TO_PLACE * self._materials.limits.seconds,
                is_done=tools.has_finished,
                watch=tools.watch,
            )
            written = await _document_in(outcome, canvas.title or _title_in(document), numbers)
            after = written or text_in((await client.call_tool("export_svg")).content)
        after = await numbers.recorded_in(after, before) if numbers else after
        closing = _closing(tools.closing, outcome, brief)
        is_unchanged, why_it_stopped = after == before, _why_it_stopped(outcome, self._turns)
        if is_unchanged and (question := question_for_the_user(closing.note)):
            raise QuestionError(question)
        if is_unchanged and (broken or not document):
            reply = one_line(outcome.answer or " ".join([*closing.left_out, closing.note]))
            raise NoDraftError(f"Nothing was drawn. {why_it_stopped or f'The reply was: {reply}'}")
        return Draft(
            source=document if is_unchanged else after,
            author=self.name,
            origin="model",
            summary=" ".join(filter(None, [why_it_stopped, closing.note])),
            said=" ".join([closing.note, *(f"Left out: {part}" for part in closing.left_out)]).strip(),
            unmet=tuple(closing.left_out),
        )

    def _opening(self, brief: Brief, document: str, broken: str, has_tools: bool) -> list[LLMMessage]:
        paragraphs = [request_paragraph(brief, "drawing")]
        paragraphs += [f"House guide: {self._settings.guide}"] if self._settings.guide else []
        paragraphs += advice_on(self._materials, has_tools=has_tools)
        if document:
            shown = fenced(shorten(without_contents(document), _DOCUMENT_CHARACTERS), "svg")
            paragraphs.append(f"The canvas holds:\n{shown}")
        paragraphs.append(pages.described(self._tools.named(MAIN), self._settings))
        if broken:
            shown = fenced(shorten(broken, _DOCUMENT_CHARACTERS), "svg")
            paragraphs.append(f"The user's edit below cannot be opened. Carry it over, corrected:\n{shown}")
        paragraphs += feedback(brief, self._settings.ignore, self._materials.tables)
        if left_out := _left_out_before(brief):
            paragraphs.append(
                f"Left out so far, so list it again unless it is done or withdrawn: {'; '.join(left_out)}"
            )
        return [SystemMessage(content=_PROMPT + self._how_to_work(has_tools)), request_message(paragraphs, brief)]

    def _how_to_work(self, has_tools: bool) -> str:
        if self._protocol != "native":
            return _ONE_BY_ONE
        return _WITH_TOOLS if has_tools else _WITHOUT_TOOLS


def _starting_document(brief: Brief) -> tuple[str, str]:
    """What goes on the canvas; and the latest source, if that is too broken to."""
    latest = current_source(brief)
    try:
        if latest:
            Canvas.of(latest)
    except InputError:
        return brief.last_drawn.draft.source if brief.last_drawn else "", latest
    return latest, ""


def _title_in(document: str) -> str | None:
    return svg_document.parse(document).findtext("title")


def _left_out_before(brief: Brief) -> Sequence[str]:
    before = brief.last_drawn
    return left_out_by_the_coder(before.draft) if before else ()


def _closing(finished: Closing | None, outcome: ToolLoopResult, brief: Brief) -> Closing:
    """From its call of finish, and from its words. What was left out stays so until the coder says otherwise."""
    reply = _BARE_DOCUMENT.sub("", without_thinking(outcome.answer or ""))
    listed = _LEFT_OUT.findall(reply)
    in_words = [part for part in listed if part.strip(" .*").lower() not in ("", "nothing", "none")]
    said_now = [*(finished.left_out if finished else ()), *in_words]
    left_out = said_now if finished or listed else _left_out_before(brief)
    remark = re.sub(r"^\W*DONE\b[.!*\s]*", "", prose_in(_LEFT_OUT.sub("", reply)))
    note = one_line(f"{finished.note if finished else ''} {remark}", REMARK_CHARACTERS)
    return Closing([one_line(part, _PART_CHARACTERS) for part in left_out], note)


async def _document_in(outcome: ToolLoopResult, title: str | None, numbers: ClaimedNumbers | None) -> str | None:
    """A whole document in the reply, disarmed."""
    reply = without_thinking(outcome.answer or "") if outcome.stop == "answered" else ""
    documents = [code for _, code in fenced_blocks(reply) if "<svg" in code] or _BARE_DOCUMENT.findall(reply)
    if not documents:
        return None
    try:
        canvas = Canvas.of(documents[-1])
        canvas.title = title
        if numbers is None:
            return canvas.document
        return await numbers.filled_document(Canvas.of(canvas.document).document_with_ids)
    except InputError as error:
        raise NoDraftError(str(error)) from None


def _why_it_stopped(outcome: ToolLoopResult, turns: int) -> str:
    return {
        "max-steps": f"The coder was stopped after {turns} turns of tool calls.",
        "cut-off": "The coder's reply was cut off at the token limit; fewer calls in a turn would fit.",
    }.get(outcome.stop, "")
