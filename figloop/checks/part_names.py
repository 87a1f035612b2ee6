"""How findings name the parts of a figure."""

from figloop.accounts.drawn import Drawn
from figloop.accounts.printed.notation import without_mathtext
from figloop.render.panel_names import panel_letter, panel_name
from figloop.render.scene import Mark, Scene, Text
from figloop.render.series import name_of
from figloop.text import listing, quoted

_ROLES = {
    "xtick": "x tick label",
    "ytick": "y tick label",
    "xlabel": "x axis label",
    "ylabel": "y axis label",
    "offset": "axis multiplier",
    "title": "title",
    "note": "annotation",
    "legend": "legend text",
    "suptitle": "figure title",
    "suplabel": "figure label",
    "caption": "figure text",
    "cell": "table cell",
    "other": "text",
}
_KINDS = {"line": "line", "points": "set of points", "bars": "set of bars", "wedge": "slice"}


def name_texts(texts: list[Text]) -> str:
    """`x tick labels 'March' and 'April'`, for texts of one role."""
    contents = dict.fromkeys(quoted(_as_read(text.content)) for text in texts)
    return f"{_ROLES[texts[0].role]}{'s' if len(texts) > 1 else ''} {listing(contents, 3)}"


def _as_read(content: str) -> str:
    """Log axes write their ticks as formulas."""
    return without_mathtext(content) if "\\mathdefault" in content else content


def verb(things: list[Text], singular: str, plural: str) -> str:
    return singular if len(things) == 1 else plural


def name_mark(scene: Scene, mark: Mark) -> str:
    name = name_of(scene, mark)
    return f"the series {quoted(name)}" if name else f"a {_KINDS.get(mark.kind, 'series')}"


def name_series(scene: Scene, drawn: Drawn) -> str:
    return f"the series {quoted(drawn.title)}{in_panel(scene, drawn.panel)}"


def name_pairs(pairs: list[tuple[str, str]]) -> str:
    first, *rest = (f"{quoted(one)} and {quoted(other)}" for one, other in pairs)
    return first + (f" (also {'; '.join(rest[:2])}{'; and more' if len(rest) > 2 else ''})" if rest else "")


def in_panel(scene: Scene, panel: int | None) -> str:
    """` in panel 'Sales'`, where the figure has several."""
    if panel is None:
        return ""
    if scene.panels[panel].kind == "colorbar":
        return " on the colour bar"
    if len({panel.group for panel in scene.panels if panel.kind != "colorbar"}) < 2:
        return ""
    name = panel_name(scene, panel)
    return f" in panel {name if name.isdecimal() or panel_letter(scene, panel) else quoted(name)}"


def by_kind(texts: list[Text]) -> dict[tuple[object, ...], list[Text]]:
    """Texts grouped so that each group makes one finding."""
    groups: dict[tuple[object, ...], list[Text]] = {}
    for text in texts:
        groups.setdefault(kind_key(text), []).append(text)
    return groups


def kind_key(text: Text) -> tuple[object, ...]:
    return text.role, text.panel, text.legend, text.place if text.role == "other" else None
