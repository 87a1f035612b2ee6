import re
from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import by_kind, in_panel, name_texts
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Text
from figloop.text import literal

_FORMULA = re.compile(r"(?<!\\)\$(.*?)(?<!\\)\$(?=(.?))")


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    garbled = [text for text in geometry.visible_texts(scene) if text.has_math and _is_about_money(text.content)]
    for subject, texts in by_kind(garbled).items():
        message = (
            f"in the {name_texts(texts)}{in_panel(scene, texts[0].panel)}, two dollar signs vanish and turn what is "
            r"between them into a formula: write \$ for each"
        )
        yield Fault(subject, message, geometry.union(text.box for text in texts), partial(_fixes, texts), texts=texts)


def _is_about_money(content: str) -> bool:
    """As in `$5 to $9`, `5$ or 9$` or `Cost ($) and price ($)`."""
    return any(
        not re.search(r"[\\^_{=]", inside)
        and (
            (inside[:1].isdecimal() and after.isdecimal())
            or (inside[:1] in ")/ " and re.search(r"[A-Za-z]{2}", inside) is not None)
            or re.search(r"[A-Za-z]{2} +[A-Za-z]{3}|^\d.* [A-Za-z]{3}.* $", inside) is not None
        )
        for inside, after in _FORMULA.findall(content)
    )


def _fixes(texts: list[Text], target: Target) -> Iterator[Fix]:
    first, description = texts[0], "print dollar signs as they are"
    if any(re.search(r"[\\^]", text.content) for text in texts):
        return  # It has a real formula too.
    if first.role in ("xtick", "ytick") and first.panel is not None:
        yield Fix(
            description, [f"plt.setp({target.panel(first.panel)}.get_{first.role[0]}ticklabels(), parse_math=False)"]
        )
    elif all(names := [target.text(text) for text in texts]):
        yield Fix(description, [f"{name}.set_parse_math(False)" for name in names])
    else:
        text, contents = target.variable("text"), literal(sorted({text.content for text in texts}))
        lines = [f"for {text} in {target.figure}.findobj(plt.Text):", f"    if {text}.get_text() in {contents}:"]
        yield Fix(description, [*lines, f"        {text}.set_parse_math(False)"])


RULE = Rule(
    "accidental-math",
    "error",
    "Two dollar signs turn ordinary words into a formula.",
    "matplotlib drops both signs and the spaces between them, as in `$5 to $9`. A text with TeX in it passes.",
    "Prints the text as it was typed.",
    check,
)
