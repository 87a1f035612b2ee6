import ast
from collections.abc import Iterator
from functools import partial

from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.journal.submitted import name_file, submitted_files
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import MEGABYTE, JournalRules
from figloop.editing.final_script import flat_tiff
from figloop.editing.page import EDITABLE_TEXT, setting_lines
from figloop.editing.source import called
from figloop.render.scene import SavedFile, Scene

_EMBEDDED = {**EDITABLE_TEXT, "pdf.use14corefonts": False, "ps.useafm": False}


def check(evidence: Evidence) -> Iterator[Fault]:
    journal = evidence.settings.journal_rules
    if journal is None:
        return
    for file in submitted_files(evidence.scene, journal):
        if file.fonts == "not embedded" or (file.fonts == "Type 3" and journal.needs_editable_text):
            setting = "pdf.fonttype" if file.kind == "pdf" else "ps.fonttype"
            remedy = f"set {setting} to 42" if file.fonts == "Type 3" else "switch off pdf.use14corefonts and ps.useafm"
            message = f"the fonts in {name_file(file)} are {file.fonts}: for {journal.title}, {remedy}"
            yield Fault((file.name, "fonts"), message, fixes=_embedding, parts=[file])
        if flaws := list(_flaws_of_pixels(file, evidence.scene, journal)):
            has, wanted = (" and ".join(words) for words in zip(*flaws, strict=True))
            message = f"{name_file(file)} has {has}: {journal.title} takes {wanted}"
            yield Fault((file.name, "pixels"), message, fixes=partial(_flattening, file), parts=[file])


def _flaws_of_pixels(file: SavedFile, scene: Scene, journal: JournalRules) -> Iterator[tuple[str, str]]:
    """What it has, and what the journal takes."""
    if file.fonts is None and not journal.resolutions.holds(file.dpi, 0.5):
        yield f"{file.dpi:.0f} dpi", f"{journal.resolutions} dpi"
    has_pictures = any(mark.list == "images" for mark in scene.marks)
    if file.fonts and has_pictures and file.dpi < journal.resolutions.least:
        yield f"pictures of {file.dpi:.0f} dpi", f"at least {journal.resolutions.least:g} dpi"
    if file.mode and journal.needs_flat_tiff and file.mode not in ("RGB", "L"):
        yield f"the mode {file.mode}", "RGB or grey with no alpha channel"
    if file.compression and journal.needs_flat_tiff and file.compression != "tiff_lzw":
        yield "no LZW compression", 'compression="tiff_lzw"'
    if journal.megabytes and file.bytes > journal.megabytes * MEGABYTE:
        yield f"{file.bytes / MEGABYTE:.1f} MB", f"at most {journal.megabytes:g} MB"


def _embedding(target: Target) -> Iterator[Fix]:
    yield Fix("embed the fonts as TrueType", setting_lines(_EMBEDDED))


def _flattening(file: SavedFile, target: Target) -> Iterator[Fix]:
    statement = target.source.statement_at(file.line) if file.line else None
    call = statement.value if isinstance(statement, ast.Expr) else None
    if file.kind == "tiff" and statement and isinstance(call, ast.Call) and called(call) == "savefig" and call.args:
        path = target.source.code(call.args[0])
        edits = target.source.insert_below(statement, [flat_tiff(path, path, file.dpi)])
        yield Fix("flatten and compress the TIFF", edits=edits)


RULE = Rule(
    "journal-file",
    "error",
    "A file that the script saves is not written as the journal takes it.",
    "It needs `--journal`, and is about the files in the journal's formats: fonts that are not embedded, or are "
    "Type 3 where text must be editable, and a TIFF's resolution, mode, compression and size.",
    "Embeds the fonts as TrueType, and writes a TIFF as RGB with LZW compression.",
    check,
)
