from pathlib import Path

import pytest

from figloop import FigloopError
from figloop.configs.settings import load_settings


def test_options_go_over_project_settings_and_ignored_rules_add_up():
    Path("pyproject.toml").write_text('[tool.figloop]\nignore = ["a"]\nmin-font-size = 8\ndpi = 200')
    settings = load_settings(ignore=["b,c"], dpi=300, min_font_size=None)
    assert (settings.ignore, settings.min_font_size, settings.dpi) == (("a", "b", "c"), 8, 300)


def test_a_wrong_setting_is_named():
    Path("pyproject.toml").write_text("[tool.figloop]\nmin-fontsize = 8")
    with pytest.raises(FigloopError, match=r'pyproject\.toml.*"min-fontsize".*"min-font-size"'):
        load_settings()
