from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout, text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import by_kind, in_panel, name_texts, verb
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import JournalRules
from figloop.render.panel_names import letter_texts
from figloop.render.scene import Scene, Text
from figloop.text import quoted

_SCRIPT_SHARE = 0.7
"""Of its text's size, as matplotlib sets a sub- or superscript."""
_ROUNDING = 0.15
"""In points. The superscripts of 7 pt type have 4.9."""


def check(evidence: Evidence) -> Iterator[Fault]:
    scene, journal = evidence.scene, evidence.settings.journal_rules
    if journal is None:
        return
    if scene.medium == "drawing":
        yield from _small_formulas(scene, journal)
        return
    sizes, letters = journal.type_sizes, letter_texts(scene)
    texts = [text for text in geometry.visible_texts(scene) if text not in letters]
    large = [text for text in texts if text.size > sizes.most + 0.01]
    for subject, group in by_kind(large).items():
        message = (
            f"the {name_texts(group)}{in_panel(scene, group[0].panel)} {verb(group, 'is', 'are')} "
            f"{max(text.size for text in group):.3g} pt: {journal.title} takes {sizes} pt"
        )
        box = geometry.union(text.box for text in group)
        yield Fault(subject, message, box, partial(_fixes, journal, group), texts=group)
    raised = [text for text in texts if text.size >= sizes.least > (text.smallest or text.size) + _ROUNDING]
    if raised and journal.has_a_firm_floor:
        enough = round((sizes.least - _ROUNDING) / _SCRIPT_SHARE + 0.49)
        message = (
            f"a sub- or superscript in the {name_texts(raised[:1])} is {raised[0].smallest:.2g} pt, and "
            f"{journal.title} names {sizes.least:g} pt as its least: write it in Unicode, as in m⁻², or set the text "
            f"in {enough} pt"
        )
        yield Fault("scripts", message, raised[0].box, severity="warning", texts=raised)


def _small_formulas(scene: Scene, journal: JournalRules) -> Iterator[Fault]:
    least = journal.type_sizes.least
    for text in scene.texts if journal.has_a_firm_floor else ():
        if text.smallest and round(text.smallest, 1) < least:
            message = (
                f"a part of the formula {quoted(text.content)} is {text.smallest:.2g} pt, and {journal.title} names "
                rf"{least:g} pt as its least: use \dfrac and no script on a script, or larger type"
            )
            yield Fault(text.place, message, text.box, severity="warning")


def _fixes(journal: JournalRules, texts: list[Text], target: Target) -> Iterator[Fix]:
    lines = text_style.restyled(target, texts, fontsize=journal.type_sizes.most)
    yield Fix(f"set the type in a size that {journal.title} takes", lines, True, layout.free_part(target))


RULE = Rule(
    "journal-type",
    "error",
    "A text is larger than the journal takes.",
    "It needs `--journal`, under which `tiny-text` has the journal's least size. Panel letters are left to "
    "`journal-letters`. A text counts by its own size, and a sub- or superscript under a firm limit is a warning. "
    "Of a drawing, only the formulas are measured.",
    "Sets the text in the largest size that the journal takes.",
    check,
    media=("plot", "drawing"),
)
