"""Reads a failed model call: whether to try again, and what the user can do about it."""

import re
import ssl
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from autogen_core.models import RequestUsage

from figloop.text import one_line

Cause = Literal["passing", "slow", "call", "images", "tools", "lasting"]

REJECTED_CALL = "tool_use_failed"
"""Groq checks a tool call itself, and answers 400 with this code in its place."""

_ROOMY_CONTEXT = 32768
_TOO_LONG = r"context.{0,20}(length|size|window)|too many tokens|maximum.{0,20}tokens"
_FILTERED = r"content_filter|content management policy|moderation|was flagged"
_PAST_THE_RATE = r"too large.*tokens per min"
_WANTS_PLAIN_TEXT = r"\bcontent\b.{0,30}\b(must|should) be a (valid )?string"
_PART_OF_A_KEY = re.compile(r"(?=\S*[\d*])\S{8,}")
_OTHER_CALLS = "Its tool calls stay malformed: use another model, or --protocol react."
_UNREADABLE = "it could not be read. Its arguments must be one JSON object, with quotes and line breaks escaped."
_ADVICE = {
    _TOO_LONG: 'Use a model with a longer context, or lower "max_tokens".',
    r"at most \d+ image|too many images": "Send fewer pictures, or raise vLLM's --limit-mm-per-prompt.",
    r"max_tokens.*max_completion_tokens": 'Remove "max_tokens" from its entry.',
    r"\btemperature\b|\btop_p\b": 'Remove "temperature" and "top_p" from its entry: reasoning models take neither.',
    r"too large": "Raise the limit of the server or its proxy, or lower --dpi.",
}
_REFUSES = (
    r"not support|unsupported|n't support|only supported|not (a|enabled|allowed)|requires|no endpoints|"
    r"unknown variant|missing data required|at most 0 "
)


class BadReplyError(Exception):
    """The server answered 200 with something that is no chat completion."""


class MalformedCallError(Exception):
    """The service threw away a tool call that it could not read, and bills for it."""

    def __init__(self, reason: str, tokens: RequestUsage) -> None:
        super().__init__(reason)
        self.tokens = tokens


class PromptCutError(Exception):
    """Ollama answered without having read the whole prompt."""

    def __init__(self, context_length: int | None) -> None:
        length = f" of {context_length:,} tokens" if context_length else ""
        super().__init__(f"dropped part of the prompt, which passed Ollama's context length{length}")
        self.enough = max(_ROOMY_CONTEXT, 2 * (context_length or 0))


class ReportedError(Exception):
    """The server answered 200 with an error inside, as OpenRouter does."""

    def __init__(self, body: object) -> None:
        code = body.get("code") if isinstance(body, dict) else None
        self.body, self.code = body, code
        self.status_code = code if isinstance(code, int) else 502


@dataclass(frozen=True)
class Failure:
    cause: Cause
    """`passing` is worth another try, and a broken `call` a correction. `images` and `tools` name what is refused."""
    problem: str
    advice: str
    retry_after: float | None = None
    rejection: str = ""
    """Of a broken call, for the model."""
    billed: RequestUsage | None = None


def _is_about_a_certificate(error: BaseException | None) -> bool:
    """Each system words it in its own way."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def read_failure(error: Exception, *, sent_images: bool, sent_tools: bool) -> Failure:
    """By the attributes that the openai and anthropic errors share, so that any AutoGen client is understood."""
    kind = type(error).__name__
    never_connected = "Connect" in kind or type(error.__cause__).__name__ == "ConnectTimeout"
    if "Timeout" in kind and not never_connected:
        return Failure("slow", "did not answer in time", 'Raise "timeout" in its entry, or lower "reasoning_effort".')
    if never_connected and _is_about_a_certificate(error):
        trust = "If your network signs its own, set SSL_CERT_FILE to its authority's certificate."
        return Failure("lasting", "has a certificate that is not trusted", trust)
    if never_connected:
        return Failure("passing", "could not be reached", 'Check "base_url", and that the server is running.')
    if isinstance(error, BadReplyError):
        return Failure("passing", str(error), 'Check that "base_url" is an OpenAI-compatible API, often ending in /v1.')
    if isinstance(error, MalformedCallError):
        problem = f"made a tool call that cannot be read ({one_line(str(error))})"
        return Failure("call", problem, _OTHER_CALLS, rejection=_UNREADABLE, billed=error.tokens)
    if isinstance(error, PromptCutError):
        restart = f"Restart Ollama with OLLAMA_CONTEXT_LENGTH={error.enough}, or raise the context length in its app."
        return Failure("lasting", str(error), restart)
    status = getattr(error, "status_code", None)
    if not isinstance(status, int):
        return Failure("lasting", f"failed with {kind}: {explanation_of(error)}", "Check the model client.")
    return _read_refusal(error, status, sent_images=sent_images, sent_tools=sent_tools)


def _read_refusal(error: Exception, status: int, *, sent_images: bool, sent_tools: bool) -> Failure:
    """The service answered, with an error."""
    detail = explanation_of(error)
    words_and_code = f"{detail} {getattr(error, 'code', '')}"

    def says(*patterns: str) -> bool:
        return all(re.search(pattern, words_and_code, re.IGNORECASE) for pattern in patterns)

    problem = f"answered {status}" + (f" ({detail})" if detail else "")
    if status in (400, 403) and says(_FILTERED):
        return Failure("lasting", problem, "The service's content filter stopped the request. Reword it.")
    if status in (401, 403):
        access = " Or the key may not use this model, or not from this network." if status == 403 else ""
        problem = f"refused the key ({status}): {_PART_OF_A_KEY.sub('[…]', detail).rstrip('.')}"
        return Failure(
            "lasting", problem, f'Set "api_key" in its entry, or its variable, such as OPENAI_API_KEY.{access}'
        )
    if status == 402 or says("insufficient_quota"):
        return Failure("lasting", problem, "The account has no credit left: add some, or use another model.")
    if says(REJECTED_CALL):
        return Failure("call", problem, _OTHER_CALLS, rejection=detail)
    if says(_PAST_THE_RATE):
        no_wait_helps = 'This one request is more than the account may use in a minute, counting its "max_tokens".'
        return Failure("lasting", problem, f"{no_wait_helps} Lower that, raise the plan's limit, or use another model.")
    if sent_images and status != 429 and (says(r"image|vision|multi-?modal", _REFUSES) or says(_WANTS_PLAIN_TEXT)):
        return Failure("images", f"does not accept pictures: it {problem}", 'Give a vision model the tag "critic".')
    if sent_tools and status != 429 and says(r"tool|function", _REFUSES):
        return Failure("tools", f"does not accept tools: it {problem}", "Choose a model that can call tools.")
    if status in (408, 409, 429) or status >= 500:
        return Failure(
            "passing", problem, "Try again later, or list a second model as a fallback.", _retry_after(error)
        )
    if status == 404:
        return Failure("lasting", problem, 'Check "model" and "base_url", which often ends in /v1.')
    advice = (words for pattern, words in _ADVICE.items() if says(pattern))
    return Failure("lasting", problem, next(advice, "Check the settings in its entry."))


def explanation_of(error: Exception) -> str:
    body = getattr(error, "body", None) or str(error)
    more = body.get("metadata") if isinstance(body, dict) else None  # OpenRouter keeps the provider's words there.
    cause = more.get("raw") or more.get("reasons") if isinstance(more, dict) else None
    return f"{_message(body)}: {_message(cause)}" if cause else _message(body)


def _message(body: object) -> str:
    while isinstance(body, dict | list) and body:
        body = body[0] if isinstance(body, list) else body.get("message") or body.get("error") or str(body)
    page = re.search(r"<title>(.*?)</title>", str(body)[:5000], re.IGNORECASE | re.DOTALL)
    return one_line(page[1] if page else str(body), 2000)


def _retry_after(error: Exception) -> float | None:
    if gemini := re.search(r"retryDelay\W+(\d+\.?\d*)s", str(getattr(error, "body", ""))):
        return float(gemini[1])
    headers = getattr(getattr(error, "response", None), "headers", {})
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+\.?\d*", value := headers.get(name, "").strip()):
            return float(value) * scale
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
