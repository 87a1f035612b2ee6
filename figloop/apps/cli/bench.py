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
    as_json: flags.Json = False,
) -> None:
    """Count right figures and wrong approvals.

    The models get requests whose values are known. The critic is also shown right and wrong figures.

    Example: figloop bench figures --rounds 3
    """
    from figloop.apps.bench.figure_cases import BUILT_IN, read_cases
    from figloop.apps.bench.figures import run_bench
    from figloop.apps.cli import terminal
    from figloop.blocking import run_blocking

    load_dotenv()
    listed = read_cases(cases or BUILT_IN)
    with terminal.live_progress() as listener:
        work = run_bench(listed, out, {"rounds": rounds, "config": config, "model": model, "on_event": listener})
        result = run_blocking(work)
    if as_json:
        return terminal.show_json(result)

    def spent(row: dict[str, Any]) -> list[str]:
        return [str(row["rounds"]), f"{row['tokens']:,}", "unknown" if row["cost"] is None else f"${row['cost']:.4f}"]

    rows = [[row["case"], row["outcome"], *spent(row)] for row in result["cases"]]
    rows += [["the critic alone", "", *spent({"rounds": "", **result["critic"]})]] if result["critic"] else []
    terminal.show_table(["case", "outcome", "rounds", "tokens", "cost"], [*rows, ["in all", "", *spent(result)]])
    lines = [", ".join(f"{name}: {count}" for name, count in result["outcomes"].items()), _about(result["critic"])]
    lines += dict.fromkeys(row["reason"] for row in result["cases"] if row["outcome"] == "error")
    lines.append(f"The runs are in {Path(result['cases'][0]['folder']).parent}")
    return terminal.result_console.print(terminal.styled("\n".join(lines)))


def _about(critic: dict[str, Any] | None) -> str:
    if critic is None or "error" in critic:
        return (
            f"The critic was not measured. {critic['error'] if critic else 'It needs a model, and scripts to judge.'}"
        )
    return (
        "The critic approved {false_approvals} of {wrong_figures} wrong figures, "
        "faulted {false_alarms} of {right_figures} right ones, and gave no verdict on {no_verdict}."
    ).format(**critic)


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
    rows = [["mean score", *(f"{each['avg_score']:.2f}" for each in columns.values())]]
    rows.append(["perfect runs", *(f"{each['perfect_runs']} of {result['runs']}" for each in columns.values())])
    rows += [
        [f"failed {name}", *(str(each["fail_counts"][name]) for each in columns.values())]
        for name in result["fail_counts"]
    ]
    terminal.show_table(["", *columns], rows)
    return terminal.result_console.print(terminal.styled(f"Contact sheet: {result['contact_sheet']}"))
