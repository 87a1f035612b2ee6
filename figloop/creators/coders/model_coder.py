"""What the coders that are models have in common."""

from abc import ABC, abstractmethod
from dataclasses import replace

from autogen_core.models import ChatCompletionClient

from figloop.creators.protocols import Brief
from figloop.errors import ImagesRefusedError, InputError
from figloop.models.client import ModelClient, ToolsRefusedError
from figloop.models.replies import questions_in
from figloop.notes import tell_user
from figloop.records import Draft
from figloop.text import one_line

TOO_LONG = "The reply was cut off at the token limit. Write a shorter one."
REMARK_CHARACTERS, _QUESTION_CHARACTERS = 800, 1000


class ModelCoder(ABC):
    def __init__(self, name: str, model_client: ChatCompletionClient, protocol: str) -> None:
        self.name, self._client, self._protocol = name, ModelClient.wrapping(model_client), protocol

    @property
    def _has_tools(self) -> bool:
        return self._protocol != "native" or self._client.model_info["function_calling"]

    @abstractmethod
    async def _write(self, brief: Brief) -> Draft:
        """One turn, with tools if it `_has_tools`."""

    async def write(self, brief: Brief) -> Draft:
        """What the model refuses is left out, and it is asked again."""
        if not self._client.sees_pictures:
            if brief.sketch:
                raise InputError(f"{self._client.name} does not accept pictures. Redrawing needs a coder that does.")
            if brief.reference:
                tell_user(f"{self._client.name} does not accept pictures, so the coder does not see the reference.")
            brief = replace(brief, picture=None, reference=None)
        try:
            draft = await self._write(brief)
        except ToolsRefusedError:
            tell_user(f"{self._client.name} does not accept tools, so it answers in text.")
            return await self.write(brief)
        except ImagesRefusedError:
            if not (brief.picture or brief.reference or brief.sketch):
                raise
            return await self.write(brief)
        return draft.model_copy(update={"author": f"{self.name} ({self._client.name})"})


def request_paragraph(brief: Brief, subject: str = "figure") -> str:
    return f"Request: {brief.request or f'Fix the faults of the {subject}, and change nothing else.'}"


def question_for_the_user(reply: str) -> str:
    """Empty if it asks none."""
    return one_line(questions_in(reply), _QUESTION_CHARACTERS)
