"""The model that writes the language of a user's Medium."""

from autogen_core.models import LLMMessage, SystemMessage

from figloop.configs.settings import Settings
from figloop.creators.coders.coder_pictures import request_message
from figloop.creators.coders.feedback import current_source, feedback
from figloop.creators.coders.model_coder import TOO_LONG, ModelCoder, question_for_the_user, request_paragraph
from figloop.creators.protocols import Brief, NoDraftError, QuestionError
from figloop.models.client import ModelClient, is_whole, require_usable
from figloop.models.replies import fenced_blocks, without_thinking
from figloop.records import Draft
from figloop.text import fenced, one_line

_PROMPT = """\
You make one figure that answers the user's request, by writing {language}. Your source is rendered, the picture is \
measured for faults and reviewed, and you are told what to change. Findings name parts of the picture, and you mend \
them in the source.
The source must stand alone: load no file, package or URL that the request does not offer. Invent no data unless the \
request asks you to. If it cannot be answered without more data, write no source and ask the user one question.
Reply with the whole source in one fenced {tag} block."""


class MediumCoder(ModelCoder):
    def __init__(self, name: str, client: ModelClient, language: str, settings: Settings) -> None:
        super().__init__(name, client, "native")
        self._language, self._settings = language, settings

    async def _write(self, brief: Brief) -> Draft:
        reply = await self._client.create(self._opening(brief))
        if not is_whole(require_usable(reply)):
            raise NoDraftError(TOO_LONG)
        said = without_thinking(reply.content) if isinstance(reply.content, str) else ""
        question = question_for_the_user(said)
        if source := fenced_source_in(said, self._language):
            return Draft(source=source, author=self.name, origin="model", summary=question)
        if question:
            raise QuestionError(question)
        raise NoDraftError(f"The reply held no fenced block. It was: {one_line(said, 300) or 'empty'}")

    def _opening(self, brief: Brief) -> list[LLMMessage]:
        tag = fence_tag(self._language)
        paragraphs = [request_paragraph(brief)]
        paragraphs += [f"House guide: {self._settings.guide}"] if self._settings.guide else []
        source = current_source(brief)
        paragraphs += [f"Current source:\n{fenced(source, tag)}"] if source else []
        paragraphs += feedback(brief, self._settings.ignore) if brief.history else brief.context
        paragraphs += ["Revise it, and keep what is right."] if source else []
        instructions = _PROMPT.format(language=self._language, tag=tag)
        return [SystemMessage(content=instructions), request_message(paragraphs, brief)]


def fence_tag(language: str) -> str:
    return language.split()[0].lower()


def fenced_source_in(reply: str, language: str) -> str | None:
    """The longest block that is marked with the language, else the longest: Vega-Lite often comes marked as JSON."""
    blocks = [(tag, code) for tag, code in fenced_blocks(reply) if code.strip()]
    marked = [code for tag, code in blocks if tag == fence_tag(language)]
    return max(marked or [code for _, code in blocks], key=len, default=None)
