"""A model's Markdown as HTML that can hold no markup, link or picture of its own."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero", {"breaks": True}).enable(["list", "emphasis", "backticks", "fence", "newline", "escape"])


def as_html(text: str) -> Markup:
    return Markup(_parser().render(text))
