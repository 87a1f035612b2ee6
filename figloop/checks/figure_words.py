"""The words of a figure that speak of a series: its axis labels, and the titles above it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from figloop.accounts.account import Account
from figloop.accounts.drawn import Drawn
from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.records import Box
from figloop.render.scene import Axis, Scene, Text


class Heading(NamedTuple):
    text: Text
    accounts: Sequence[Account]
    """Of all the series under it."""


def headings(evidence: Evidence) -> Iterator[Heading]:
    """Each title, and each caption."""
    scene, accounts = evidence.scene, evidence.accounts
    for text in geometry.visible_texts(scene) if accounts else ():
        if text.role in ("suptitle", "caption"):
            yield Heading(text, accounts)
        elif text.role == "title" and text.panel is not None:
            group = scene.panels[text.panel].group
            if under := [account for account in accounts if scene.panels[account.drawn.panel].group == group]:
                yield Heading(text, under)


def value_label(scene: Scene, drawn: Drawn) -> str:
    if drawn.shape == "field":
        bars = [panel for panel in scene.panels if panel.kind == "colorbar"]
        return bars[0].y.label or bars[0].x.label if len(bars) == 1 else ""
    return axis_label(scene, drawn, drawn.value_axis) if drawn.value_axis else ""


def axis_label(scene: Scene, drawn: Drawn, axis: Axis) -> str:
    """Its own, or that of a panel that shares it."""
    letter = letter_of(scene, drawn, axis)
    shared = {panel.axis(letter).label for panel in scene.panels if panel.axis(letter).shared == axis.shared} - {""}
    return axis.label or (shared.pop() if len(shared) == 1 else "")


def letter_of(scene: Scene, drawn: Drawn, axis: Axis) -> str:
    return "x" if axis is scene.panels[drawn.panel].x else "y"


def words_about(evidence: Evidence, account: Account) -> str:
    """All that a reader may take to describe the series."""
    scene, drawn = evidence.scene, account.drawn
    titles = [heading.text.content for heading in headings(evidence) if account in heading.accounts]
    notes = [
        text.content
        for text in scene.texts
        if text.role in ("legend", "suplabel") or (text.role == "note" and text.panel == drawn.panel)
    ]
    return "\n".join([value_label(scene, drawn), axis_label(scene, drawn, drawn.x_axis), *titles, *notes])


def panel_box(scene: Scene, drawn: Drawn) -> Box:
    return scene.panels[drawn.panel].box
