import typer

from figloop.apps.cli import flags
from figloop.configs.files import load_dotenv


def doctor(config: flags.ConfigFile = None, model: flags.Model = None, as_json: flags.Json = False) -> None:
    """Try out the sandbox, fonts, renderers and each configured model.

    Each model gets four short requests, with a picture and a whole tool call. Exits 1 if anything failed.

    Example: figloop doctor --config OAI_CONFIG_LIST
    """
    from dataclasses import asdict

    from figloop.apps.cli import terminal
    from figloop.apps.doctor import Diagnosis, examine
    from figloop.blocking import run_blocking

    async def examine_and_show() -> list[Diagnosis]:
        found = []
        async for diagnosis in examine(config, model):
            found.append(diagnosis)
            if not as_json:
                state = (f"{diagnosis.state:8}", terminal.STYLES[diagnosis.state])
                terminal.result_console.print(
                    terminal.styled(state, (f"{diagnosis.subject}: ", "bold"), diagnosis.detail)
                )
        return found

    load_dotenv()
    diagnoses = run_blocking(examine_and_show())
    if as_json:
        terminal.show_json([asdict(diagnosis) for diagnosis in diagnoses])
    raise typer.Exit(any(diagnosis.state == "failed" for diagnosis in diagnoses))
