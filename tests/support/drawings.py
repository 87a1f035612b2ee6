"""SVG files to check and improve."""

from pathlib import Path

BOX = '<rect x="50" y="50" width="100" height="40" fill="#eee" stroke="black"/>'


def svg_file(body, head='<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200">'):
    Path("a.svg").write_text(f"{head}{body}</svg>", encoding="utf-8")
    return "a.svg"
