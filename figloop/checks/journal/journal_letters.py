from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout, text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import JournalRules
from figloop.render.panel_names import letter_texts
from figloop.render.scene import Text
from figloop.text import listing, quoted

_LARGEST = 12
"""In points, where a journal gives its letters no size."""


def check(evidence: Evidence) -> Iterator[Fault]:
    journal = evidence.settings.journal_rules
    if journal is None:
        return
    style, letters = journal.letters, letter_texts(evidence.scene)
    wanted = f"{journal.title} letters its panels {style}"
    if missized := [text for text in letters if not _has_the_size(text, journal)]:
        weight = "bold" if missized[0].is_bold else "regular"
        message = f"the panel letter {quoted(missized[0].content)} is {missized[0].size:g} pt {weight}: {wanted}"
        box = geometry.union(text.box for text in missized)
        yield Fault("size", message, box, partial(_fixes, journal, missized), texts=missized)
    miswritten = [text for text, letter in letters.items() if letter != style.written(letter)]
    if miswritten and "case" in style.demands:
        message = f"the panels are lettered {listing((letters[text] for text in miswritten), 4)}: {wanted}"
        yield Fault("case", message, geometry.union(text.box for text in miswritten), texts=miswritten)


def _has_the_size(text: Text, journal: JournalRules) -> bool:
    style = journal.letters
    if "size" in style.demands:
        return abs(text.size - style.size) < 0.01 and text.is_bold == style.is_bold
    return text.size <= _LARGEST


def _fixes(journal: JournalRules, texts: list[Text], target: Target) -> Iterator[Fix]:
    style = journal.letters
    lines = text_style.restyled(target, texts, fontsize=style.size, fontweight="bold" if style.is_bold else "normal")
    yield Fix(f"set the panel letters as {journal.title} does", lines, True, layout.free_part(target))


RULE = Rule(
    "journal-letters",
    "error",
    "The panel letters are not in the journal's style.",
    "It needs `--journal`. A letter is a text of its own, in a panel's upper corner or as its title on the left. "
    "Only what the journal prescribes counts: the case, the size or the weight.",
    "Sets their size and weight. It does not change their case, since the caption and the paper cite them.",
    check,
)
