from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from figloop.apps.cli import flags
from figloop.apps.cli.usage import PlainUsage
from figloop.configs.files import load_dotenv

app = typer.Typer(
    help="Small benchmarks of models: figures and tool use.\n\nExample: figloop bench figures",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command(cls=PlainUsage)
def figures(
    cases: Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help="Your own cases.toml and tables.")] = None,
    out: flags.Out = None,
    rounds: flags.Rounds = 4,
    config: flags.ConfigFile = None,
    model: flags.Model = None,
    analyst_model: flags.AnalystModel = None,
    no_analyst: flags.NoAnalyst = False,
    as_json: flags.Json = False,
) -> None:
    """Count right figures and wrong approvals.

    The models get requests whose values are known, with the analyst and without.
    The critic is also shown right and wrong figures.

    Example: figloop bench figures --rounds 3
    """
    from figloop.apps.bench.figure_cases import BUILT_IN, read_cases
    from figloop.apps.bench.figure_report import case_table, closing_lines, count_table
    from figloop.apps.bench.figures import run_bench
    from figloop.apps.cli import terminal
    from figloop.blocking import run_blocking
    from figloop.creators.options import Options

    load_dotenv()
    listed = read_cases(cases or BUILT_IN)
    options = Options(rounds=rounds, config=config, model=model, analyst=not no_analyst, analyst_model=analyst_model)
    with terminal.live_progress() as listener:
        result = run_blocking(run_bench(listed, out, options | {"on_event": listener}))
    if as_json:
        return terminal.show_json(result)
    for header, *rows in (case_table(result), count_table(result)):
        terminal.show_table(header, rows)
        terminal.result_console.print()
    return terminal.result_console.print(terminal.styled("\n".join(closing_lines(result))))


@app.command(cls=PlainUsage)
def structured(config: flags.ConfigFile = None, model: flags.Model = None, as_json: flags.Json = False) -> None:
    """Count how often a model gives a usable tool call.

    It is told how, shown an example, and constrained to a schema, in turn.
    With no model named or listed, it runs SmolLM2-360M-Instruct here, which needs the local extra.

    Example: figloop bench structured --model llama3.2
    """
    from figloop.apps.bench.structured import COUNTS, run_bench
    from figloop.apps.cli import terminal
    from figloop.blocking import run_blocking

    load_dotenv()
    with terminal.live_progress() as listener:
        result = run_blocking(run_bench(config, model, listener))
    if as_json:
        return terminal.show_json(result)
    rows = [
        [f"{method}, {kind}", *(f"{counts[name]} of {counts['cases']}" for name in COUNTS)]
        for method, by_kind in result["methods"].items()
        for kind, counts in by_kind.items()
    ]
    return terminal.show_table([result["model"], *(name.replace("_", " ") for name in COUNTS)], rows)


@app.command(cls=PlainUsage)
def unicorn(
    agent: Annotated[Literal["baseline", "planner", "model"], typer.Option(help="Who draws.")] = "baseline",
    runs: Annotated[
        int | None, typer.Option(min=1, max=200, metavar="N", help="How many drawings. Default: 20, 1 and 3, by agent.")
    ] = None,
    out: flags.Out = None,
    rounds: flags.Rounds = 4,
    config: flags.ConfigFile = None,
    model: flags.Model = None,
    as_json: flags.Json = False,
) -> None:
    """Score drawings of a unicorn on ten checks.

    The baseline draws at random, the planner follows a fixed plan, and the model is the configured one.
    The drawings go on a contact sheet.

    Example: figloop bench unicorn --agent model --runs 5
    """
    from figloop.apps.bench.unicorn import RUNS, run_bench
    from figloop.apps.cli import terminal
    from figloop.blocking import run_blocking

    load_dotenv()
    with terminal.live_progress() as listener:
        work = run_bench(
            agent, runs or RUNS[agent], out, {"rounds": rounds, "config": config, "model": model, "on_event": listener}
        )
        result = run_blocking(work)
    if as_json:
        return terminal.show_json(result)
    columns: dict[str, Any] = {agent: result}
    if agent == "model":
        columns = {"first draft": result["without_feedback"], "with feedback": result}
    rows = [["mean score", *(f"{column['avg_score']:.2f}" for column in columns.values())]]
    rows.append(["perfect runs", *(f"{column['perfect_runs']} of {result['runs']}" for column in columns.values())])
    rows += [
        [f"failed {name}", *(str(column["fail_counts"][name]) for column in columns.values())]
        for name in result["fail_counts"]
    ]
    terminal.show_table(["", *columns], rows)
    return terminal.result_console.print(terminal.styled(f"Contact sheet: {result['contact_sheet']}"))
