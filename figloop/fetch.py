"""The one place that downloads a URL, within limits of size and time."""

import asyncio
from dataclasses import dataclass
from urllib.parse import urlsplit

from figloop.errors import InputError


@dataclass(frozen=True)
class FetchPolicy:
    max_bytes: int = 100 * 2**20
    seconds: float = 60.0
    redirects: int = 5


@dataclass(frozen=True)
class Download:
    content: bytes
    media_type: str


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def without_secrets(url: str) -> str:
    """The URL without its password and query, which often hold a token."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


async def fetch(url: str, policy: FetchPolicy) -> Download:
    import httpx2

    try:
        shown = without_secrets(url)
    except ValueError as error:
        raise InputError(f"A URL cannot be read ({error}). Check its spelling.") from None
    advice = "Check the address, or download the file and give its path."
    try:
        async with (
            asyncio.timeout(policy.seconds),
            httpx2.AsyncClient(follow_redirects=True, max_redirects=policy.redirects, timeout=None) as client,
            client.stream("GET", url) as response,
        ):
            if not response.is_success:
                raise InputError(f"{shown} answered {response.status_code} {response.reason_phrase}. {advice}")
            declared = response.headers.get("content-length", "")
            _refuse_past_limit(int(declared) if declared.isdecimal() else 0, shown, policy)
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                _refuse_past_limit(len(content), shown, policy)
            return Download(bytes(content), response.headers.get("content-type", "").partition(";")[0].strip())
    except TimeoutError:
        raise InputError(f"{shown} did not finish downloading in {policy.seconds:g} s. {advice}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise InputError(f"{shown} could not be downloaded ({type(error).__name__}). {advice}") from None


def _refuse_past_limit(size: int, shown: str, policy: FetchPolicy) -> None:
    if size > policy.max_bytes:
        raise InputError(
            f"{shown} is larger than the download limit of {policy.max_bytes / 2**20:g} MB. "
            "Download it yourself and give its path."
        )
