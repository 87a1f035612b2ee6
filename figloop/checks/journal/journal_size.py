from collections.abc import Iterator
from functools import partial

from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.journal.submitted import name_file, submitted_files
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import MM_AN_INCH, JournalRules
from figloop.render.panel_names import frames_in
from figloop.render.scene import SavedFile
from figloop.text import literal


def check(evidence: Evidence) -> Iterator[Fault]:
    journal = evidence.settings.journal_rules
    if journal is None:
        return
    for file in submitted_files(evidence.scene, journal) or [evidence.scene.as_a_file]:
        width, height = file.inches
        limits = [] if journal.takes_width(width) else [f"a width of {journal.widths}"]
        limits += [] if journal.takes_height(height) else [f"a height of at most {journal.height:g} mm"]
        if limits:
            cause = ', as bbox_inches="tight" crops it' if file.is_cropped else ""
            message = (
                f"{name_file(file)} is {width * MM_AN_INCH:.1f} by {height * MM_AN_INCH:.1f} mm{cause}: "
                f"{journal.title} takes {', and '.join(limits)}"
            )
            yield Fault("size", message, fixes=partial(_fixes, journal, file), parts=[file])
            return


def _fixes(journal: JournalRules, file: SavedFile, target: Target) -> Iterator[Fix]:
    width, height = target.scene.inches
    wanted = width if journal.takes_width(width) else journal.width_for(len(frames_in(target.scene)))
    size = wanted, min(round(height * wanted / width, 2), journal.most_inches)
    lines = ['plt.rcParams["savefig.bbox"] = "standard"'] if file.is_cropped else []
    if wanted != width or not journal.takes_height(height):
        lines.append(f"{target.figure}.set_size_inches{literal(size)}")
    yield Fix(f"give the figure a size that {journal.title} takes", lines, True, layout.free_part(target))


RULE = Rule(
    "journal-size",
    "error",
    "The saved file has a width or a height that the journal does not take.",
    'It needs `--journal`. The size is that of the file, which `bbox_inches="tight"` makes another than `figsize`.',
    "Saves the whole figure, one column wide for one panel and two for more, in the shape that it has.",
    check,
)
