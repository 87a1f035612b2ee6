import re

import pytest
from typer.testing import CliRunner

from docs.generate import commands
from figloop.apps.cli.main import app
from tests.support.processes import modules_loaded_by


def test_importing_figloop_and_its_command_line_is_light():
    loaded = modules_loaded_by("import figloop, figloop.testing, figloop.apps.cli.main")
    assert not loaded & {"pandas", "matplotlib", "numpy", "autogen_core", "openai", "pydantic"}


@pytest.mark.parametrize("words", dict(commands()))
def test_each_help_is_plain_and_has_an_example(words):
    shown = CliRunner().invoke(app, [*words.split()[1:], "--help"], prog_name="figloop", terminal_width=78).output
    assert f"Example: {words} " in shown.replace("\n", " ")
    assert not re.search(r"<(str|list)|\{[A-Z]|[a-z,]\.\.\.$", shown, re.MULTILINE)
