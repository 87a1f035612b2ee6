"""The `<img …>` tag, as people write it in a message."""

import html
import re

TAG = re.compile(r"<img\s([^<>]*)>", re.IGNORECASE)
_SRC = re.compile(r"""(?:^|\s)src\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s[\w-]+=|$))""", re.IGNORECASE | re.DOTALL)


def source_in(inside: str) -> str:
    """Of what stands inside a tag: bare, quoted or after `src=`."""
    inside = inside.strip().removesuffix("/").strip()
    if found := _SRC.search(inside):
        source = next((group for group in found.groups() if group), "")
        return html.unescape(source) if "&amp;" in source else source
    return inside[1:-1] if inside[:1] + inside[-1:] in ('""', "''", "“”") else inside
