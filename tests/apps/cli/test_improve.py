from pathlib import Path

from tests.support.user_scripts import CUT, IMPORTS


def test_the_command_shows_the_diff(cli):
    Path("mine.py").write_text(IMPORTS + CUT)
    done = cli("improve", "mine.py", "--no-model")
    assert done.returncode == 0
    assert "+# Start the bars at zero.\n+plt.gca().set_ylim(0, " in done.stdout
