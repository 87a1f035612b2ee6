from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from figloop.apps.cli import flags
from figloop.errors import InputError
from figloop.text import count_of, printable

if TYPE_CHECKING:
    from figloop.checks.scripts import CheckedFile
    from figloop.records import Finding


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Scripts, notebooks, SVG files, or folders of them.")
    ],
    data: flags.Data = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each picture with its findings boxed.")
    ] = None,
    python: flags.Python = None,
    args: flags.Args = None,
    only_figures: Annotated[
        bool, typer.Option("--only-figures", help="Pass over named files that make no figure.")
    ] = False,
    output_format: Annotated[
        Literal["text", "github"], typer.Option(help="github prints workflow annotations.")
    ] = "text",
    timeout: flags.Timeout = 60,
    ignore: flags.Ignore = None,
    journal: flags.Journal = None,
    min_font_size: flags.MinFontSize = None,
    decimal: flags.Decimal = None,
    date_order: flags.DateOrder = None,
    encoding: flags.Encoding = None,
    header_row: flags.HeaderRow = None,
    missing: flags.Missing = None,
    read_as: flags.ReadAs = None,
    trust_code: flags.TrustCode = False,
    as_json: flags.Json = False,
) -> None:
    """Find what is wrong with the figures that scripts make. No model takes part.

    Exits 0 with no errors, 1 with some, and 2 if a file could not be checked.

    Example: figloop check figures/ --annotate marked
    """
    from figloop.sandbox.policy import interpreter
    from figloop.sandbox.selection import warm_up

    warm_up(interpreter(python), preload=("pandas",) if data else ())
    from figloop.api.check import check_files
    from figloop.apps.cli import terminal
    from figloop.apps.cli.check_json import as_record, folder_for_pictures
    from figloop.blocking import run_blocking
    from figloop.creators.options import Options

    records: list[dict[str, object]] = []

    async def check_and_show() -> list["CheckedFile"]:
        results: list[CheckedFile] = []
        stems: Counter[str] = Counter()
        folder = annotate
        options = Options(
            timeout=timeout,
            ignore=ignore,
            journal=journal,
            min_font_size=min_font_size,
            decimal=decimal,
            date_order=date_order,
            encoding=encoding,
            header_row=header_row,
            missing=missing,
            read_as=read_as,
        )
        async for checked in check_files(
            files, options | {"trust_code": trust_code or None}, data, python, None, args, only_figures
        ):
            if not as_json:
                (_show_on_github if output_format == "github" else _show)(checked)
            pictures = []
            if checked.shots and (as_json or annotate):
                folder, stem = folder or folder_for_pictures(), Path(checked.file).stem
                stems[stem] += 1
                stem += f"-{stems[stem]}" if stems[stem] > 1 else ""
                pictures = _write_pictures(checked, folder, stem, marked=annotate is not None)
            records.append(as_record(checked, pictures, has_data=bool(data)))
            checked.shots.clear()
            results.append(checked)
        return results

    results = run_blocking(check_and_show())
    if not results and not only_figures:
        raise InputError("None of the scripts there makes a figure. Check the path.")
    if as_json:
        terminal.show_json(records)
    severities = [finding.severity for checked in results for finding in checked.findings]
    failed = sum(checked.error is not None for checked in results)
    counts = f"{count_of(severities.count('error'), 'error')} and {count_of(severities.count('warning'), 'warning')}"
    unchecked = f"; {failed} could not be checked" if failed else ""
    partly = sum(bool(checked.unchecked) for checked in results)
    unchecked += f"; {partly} checked only in part" if partly else ""
    terminal.progress_console.print(
        terminal.styled(f"{counts} in {count_of(len(results) - failed, 'file')}{unchecked}.")
    )
    raise typer.Exit(2 if failed else int("error" in severities))


def _show(checked: "CheckedFile") -> None:
    from figloop.apps.cli.terminal import STYLES, progress_console, result_console, styled
    from figloop.runs.summary import statistics, verification

    if checked.error:
        result_console.print(styled((checked.file, "bold"), ": ", ("not checked", "red"), f": {checked.error}"))
    for finding in checked.findings:
        figure = f" (figure {finding.figure})" if len(checked.shots) > 1 else ""
        rule = (f"{finding.severity} {finding.rule}", STYLES[finding.severity])
        result_console.print(
            styled((checked.file, "bold"), f"{_place(finding)}{figure}: ", rule, f": {finding.message}")
        )
    for line in checked.unchecked:
        result_console.print(styled((checked.file, "bold"), ": ", (line, "yellow")))
    for line in (*verification(checked.sources), *statistics(checked.numbers), *checked.notes):
        progress_console.print(styled((f"{checked.file}: {line}", "dim")))


def _place(finding: "Finding") -> str:
    return (f":cell {finding.cell}" if finding.cell else "") + (f":{finding.line}" if finding.line else "")


def _show_on_github(checked: "CheckedFile") -> None:
    def command(level: str, message: str, **facts: object) -> None:
        given = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in facts.items() if value)
        print(f"::{level} {given}::{_escaped(message)}")

    if checked.error:
        command("error", checked.error, file=checked.file, title="not checked")
    for finding in checked.findings:
        message = f"cell {finding.cell}: {finding.message}" if finding.cell else finding.message
        command(
            finding.severity,
            message,
            file=checked.file,
            line=None if finding.cell else finding.line,
            title=finding.rule,
        )
    for note in checked.unchecked:
        command("notice", note, file=checked.file)


def _escaped(text: str, more: str = "") -> str:
    return "".join(
        f"%{ord(character):02X}" if character in f"%\r\n{more}" else character for character in printable(text)
    )


def _write_pictures(checked: "CheckedFile", folder: Path, stem: str, *, marked: bool) -> list[Path]:
    from figloop.runs.annotated_picture import write_annotated

    files = []
    for figure, shot in enumerate(checked.shots):
        files.append(folder / (f"{stem}.{figure}.png" if len(checked.shots) > 1 else f"{stem}.png"))
        findings = [finding for finding in checked.findings if marked and finding.figure == figure]
        write_annotated(shot, findings, files[-1])
    return files
