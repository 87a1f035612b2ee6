"""The one place that downloads a URL, within limits of size and time."""

import asyncio
import ipaddress
import socket
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

from figloop.errors import InputError


@dataclass(frozen=True)
class FetchPolicy:
    max_bytes: int = 100 * 2**20
    seconds: float = 60.0
    redirects: int = 5
    public_only: bool = False
    """For addresses that a model picks: nothing private or local, apart from `allowed_hosts`."""
    allowed_hosts: frozenset[str] = frozenset()
    only_allowed: bool = False
    """With `public_only`: no public host either."""
    permit: str = "--allow-host"
    """How the user adds an allowed host."""


@dataclass(frozen=True)
class Download:
    content: bytes
    media_type: str
    url: str
    """After any redirects."""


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
        async with asyncio.timeout(policy.seconds), httpx2.AsyncClient(timeout=None) as client:
            for _ in range(policy.redirects + 1):
                async with client.stream("GET", **await _request(httpx2.URL(url), policy)) as response:
                    if response.has_redirect_location:
                        url = urljoin(url, response.headers["location"])
                        continue
                    if not response.is_success:
                        raise InputError(f"{shown} answered {response.status_code} {response.reason_phrase}. {advice}")
                    media_type = response.headers.get("content-type", "").partition(";")[0].strip()
                    return Download(await _body(response, shown, policy), media_type, url)
        raise InputError(f"{shown} redirects more than {policy.redirects} times. {advice}")
    except TimeoutError:
        raise InputError(f"{shown} did not finish downloading in {policy.seconds:g} s. {advice}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        raise InputError(f"{shown} could not be downloaded ({type(error).__name__}). {advice}") from None


async def _request(url: Any, policy: FetchPolicy) -> dict[str, Any]:
    """It goes to the very address that was checked, so that a second lookup cannot lead elsewhere."""
    if not policy.public_only or {url.host, url.netloc.decode()} & policy.allowed_hosts:
        return {"url": url}
    if policy.only_allowed:
        raise InputError(f"{url.host} is not among the allowed hosts. The user can permit it with {policy.permit}.")
    addresses = await resolve(url.raw_host.decode())
    if not all(map(_is_public, addresses)):
        raise InputError(f"{url.host} is a private or local address. The user can permit it with {policy.permit}.")
    host = {"headers": {"Host": url.netloc.decode()}, "extensions": {"sni_hostname": url.raw_host.decode()}}
    return {"url": url.copy_with(host=min(addresses, key=lambda address: ":" in address)), **host}


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    inner = getattr(address, "ipv4_mapped", None) or getattr(address, "sixtofour", None) or address
    return inner.is_global and not (inner.is_multicast or inner.is_reserved)


async def _body(response: Any, shown: str, policy: FetchPolicy) -> bytes:
    declared = response.headers.get("content-length", "")
    _refuse_past_limit(int(declared) if declared.isdecimal() else 0, shown, policy)
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        _refuse_past_limit(len(content), shown, policy)
    return bytes(content)


def _refuse_past_limit(size: int, shown: str, policy: FetchPolicy) -> None:
    if size > policy.max_bytes:
        raise InputError(
            f"{shown} is larger than the download limit of {policy.max_bytes / 2**20:g} MB. "
            "Download it yourself and give its path."
        )
