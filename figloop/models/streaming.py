"""Shows a reply while it is written. Its pieces are joined again, so the cache and the retries see a whole one."""

import json
import string
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from figloop.models.failures import BadReplyError, ReportedError, explanation_of
from figloop.models.quirks import Request
from figloop.models.replies import text_of_content, without_thinking
from figloop.text import printable

if TYPE_CHECKING:
    from figloop.models.endpoint import Endpoint

Reader = Callable[[str], None]
"""Gets the whole text so far, each time it has grown. After a retry, it begins anew."""

_OF_A_KEY_OR_TAG = string.ascii_letters + string.digits + string.punctuation
_STREAMED = {"stream": True, "stream_options": {"include_usage": True}}
_reader: ContextVar[Reader | None] = ContextVar("reader", default=None)


@contextmanager
def streamed_to(reader: Reader | None) -> Iterator[None]:
    """For the model calls inside. One that cannot be streamed, such as a reply from the cache, tells it nothing."""
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)


@contextmanager
def attempt(endpoint: "Endpoint") -> Iterator[None]:
    """Around one call. The reader gets neither a key, nor the model's thinking, nor a control code."""
    reader = _reader.get()

    def show(text: str) -> None:
        if reader and (safe := printable(without_thinking(_settled(endpoint.redacted(text), endpoint.secrets)))):
            reader(safe)

    with streamed_to(reader and show):
        yield


def _settled(text: str, secrets: list[str]) -> str:
    """Without an end that may yet turn out to be a key."""
    text = text.rstrip(_OF_A_KEY_OR_TAG)
    begun = [size for secret in secrets for size in range(len(secret)) if text.endswith(secret[:size])]
    return text[: len(text) - max(begun, default=0)]


async def completed(create: Callable[..., Awaitable[Any]], request: Request) -> dict[str, Any]:
    """The service's reply to a chat request, as it would be without streaming."""
    from openai import APIStatusError

    if (reader := _reader.get()) and not request.get("tools"):
        try:
            reply = await _gathered(await create(**request | _STREAMED), reader)
        except APIStatusError as error:
            if error.status_code not in (400, 422) or "stream" not in explanation_of(error).lower():
                raise
        else:
            _reader.set(None)  # What else this attempt asks of the service is no reply to the user.
            return reply
    return dict((await create(**request)).to_dict(warnings=False))


async def _gathered(stream: Any, reader: Reader) -> dict[str, Any]:
    from openai import APIConnectionError, APIError

    reply: dict[str, Any] = {}
    message, finish = {"content": "", "refusal": ""}, None
    async with stream:
        if "json" in stream.response.headers.get("content-type", ""):  # The server does not stream.
            return dict(json.loads(await stream.response.aread()))
        try:
            async for chunk in stream:
                fields = chunk.to_dict(warnings=False)
                reply |= {name: value for name, value in fields.items() if value}
                for choice in (fields.get("choices") or [])[:1]:
                    for name in message:
                        message[name] += text_of_content((choice.get("delta") or {}).get(name))
                    finish = choice.get("finish_reason") or finish
                    reader(message["content"])
        except APIConnectionError:
            raise
        except APIError as error:
            raise ReportedError(error.body) from None
    if not (finish or reply.get("usage")):
        raise BadReplyError("broke off its reply")
    return reply | {"choices": [{"message": message, "finish_reason": finish}]}
