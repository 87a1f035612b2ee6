from collections.abc import Iterator

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import name_texts
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import STAND_IN, JournalRules
from figloop.editing.page import ARIAL, setting_lines
from figloop.render.scene import Text
from figloop.text import listing, literal, quoted


def check(evidence: Evidence) -> Iterator[Fault]:
    journal = evidence.settings.journal_rules
    if journal is None:
        return
    texts = geometry.visible_texts(evidence.scene)
    foreign = [text for text in texts if not all(map(journal.takes_typeface, text.typefaces))]
    if foreign:
        yield Fault("typeface", _in_another_typeface(journal, foreign), foreign[0].box, _in_arial, texts=foreign)
    lent = [text for text in texts if text not in foreign and not all(map(journal.takes_typeface, text.lenders))]
    if lent:
        message = (
            f"a sign in {_some_of(lent)} comes from {listing(lent[0].lenders)}, since its own font lacks it: "
            f"write it another way if {journal.title} objects"
        )
        yield Fault("lent", message, lent[0].box, severity="warning", texts=lent)
    outlined = [text for text in texts if text.haloed]
    if outlined and journal.needs_editable_text:
        message = f"a path effect turns {_some_of(outlined)} into outlines: {journal.title} needs editable text"
        yield Fault("outlined", message, outlined[0].box, _without_effects, texts=outlined)


def _some_of(texts: list[Text]) -> str:
    return f"the {name_texts(texts[:1])}" + (f" and {len(texts) - 1} more" if texts[1:] else "")


def _in_another_typeface(journal: JournalRules, texts: list[Text]) -> str:
    names = sorted({name for text in texts for name in text.typefaces if not journal.takes_typeface(name)})
    missing = next((text.missing_fonts[0] for text in texts if text.missing_fonts), None)
    if missing and journal.takes_typeface(missing):
        remedy = f'{quoted(missing)} is not installed, so list "{STAND_IN}" after it in font.sans-serif'
    elif all(text.has_math for text in texts):
        remedy = 'set mathtext.fontset to "custom"'
    else:
        remedy = f"set font.sans-serif to {literal(ARIAL['font.sans-serif'])}"
    taken = " or ".join(journal.typefaces[:2])
    draws = "draw" if names[1:] else "draws"
    return f"{listing(names)} {draws} {_some_of(texts)}, and {journal.title} takes {taken}: {remedy}"


def _in_arial(target: Target) -> Iterator[Fix]:
    text = target.variable("text")
    lines = [
        *setting_lines(ARIAL),
        f"for {text} in {target.figure}.findobj(plt.Text):",
        f'    {text}.set(fontfamily="sans-serif", math_fontfamily="custom")',
    ]
    yield Fix("set all text in Arial", lines, True, layout.free_part(target))


def _without_effects(target: Target) -> Iterator[Fix]:
    yield Fix("keep the text editable", [f"plt.setp({target.figure}.findobj(plt.Text), path_effects=[])"])


RULE = Rule(
    "journal-font",
    "error",
    "A text is drawn in a typeface that the journal does not take, or as outlines.",
    "It needs `--journal`. What counts is the font that draws each glyph, in mathematics too, and not the one that "
    "was asked for. A font with the same metrics passes. A sign that the typeface lacks is a warning.",
    "Sets all text and mathematics in Arial, or in Arimo where that is missing, and takes path effects off the text.",
    check,
)
