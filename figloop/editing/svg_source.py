"""Edits to an SVG document's text that leave the rest of it as it was."""

import re
from collections.abc import Mapping
from contextlib import suppress
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

_START_TAG = re.compile(rb"""<[^\s>/]+(?:\s+[^\s=>]+\s*=\s*(?:"[^"]*"|'[^']*'))*""")


def with_attributes(document: str, changes: Mapping[int, Mapping[str, str]]) -> str:
    """`changes` maps an element's place in document order to the attributes to set on it."""
    content = document.encode()
    parser, starts = expat.ParserCreate(), []
    parser.StartElementHandler = lambda *_: starts.append(parser.CurrentByteIndex)
    with suppress(expat.ExpatError):
        parser.Parse(content, True)
    for place in sorted(changes, reverse=True):
        match = _START_TAG.match(content, starts[place]) if place < len(starts) else None
        if match is None:
            continue
        tag = match[0].decode()
        for name, value in changes[place].items():
            old = re.search(rf"""(?<=\s){re.escape(name)}\s*=\s*("[^"]*"|'[^']*')""", tag)
            new = f"{name}={quoteattr(value)}"
            tag = tag[: old.start()] + new + tag[old.end() :] if old else f"{tag} {new}"
        content = content[: match.start()] + tag.encode() + content[match.end() :]
    return content.decode()
