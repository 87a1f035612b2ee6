"""Reading web pages at addresses that a model picks."""

from collections.abc import Collection
from urllib.parse import urldefrag, urljoin

from figloop.errors import InputError
from figloop.fetch import FetchPolicy, fetch, is_url, without_secrets
from figloop.text import one_line
from figloop.tools.files import excerpt, text_of_pdf

MAX_PAGES = 20
_LINKS_SHOWN = 25


class WebReader:
    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._policy = FetchPolicy(
            max_bytes=5 * 2**20, seconds=20, public_only=True, allowed_hosts=frozenset(map(str.lower, allowed_hosts))
        )
        self._pages: dict[str, tuple[str, list[str]]] = {}
        self._fetches = 0

    @property
    def read(self) -> list[str]:
        return [without_secrets(url) for url in self._pages]

    async def read_page(self, url: str, offset: int = 0) -> str:
        """Read a web page's text and links. To follow a link, read it in turn. `offset` goes on in a long page."""
        if not is_url(url):
            raise InputError("url: it must start with http:// or https://.")
        if url not in self._pages:
            if self._fetches >= MAX_PAGES:
                raise InputError(f"{MAX_PAGES} pages have been asked for, which is the limit. Use what you have.")
            self._fetches += 1
            page = await fetch(url, self._policy)
            is_pdf = page.content.startswith(b"%PDF")
            self._pages[url] = (text_of_pdf(page.content, url), []) if is_pdf else _parsed(page.content, page.url)
        text, links = self._pages[url]
        return "\n".join([excerpt(text, offset), *(["Links:", *links[:_LINKS_SHOWN]] if links and not offset else [])])


def _parsed(content: bytes, url: str) -> tuple[str, list[str]]:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(content, "html.parser")
    for unread in page(["script", "style", "noscript", "template", "svg"]):
        unread.decompose()
    body = page.find("main") or page.find("article") or page
    links: dict[str, str] = {}
    for link in body.find_all("a", href=True):
        try:
            links.setdefault(urldefrag(urljoin(url, str(link["href"])))[0], link.get_text(" "))
        except ValueError:
            continue
    listed = [
        f"- {one_line(words, 50)}: {target}" for target, words in links.items() if is_url(target) and target != url
    ]
    return body.get_text(" ", strip=True), listed
