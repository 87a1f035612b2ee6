import difflib
from pathlib import Path

import pytest

import figloop
from tests.support.processes import rerun_figure
from tests.support.user_scripts import IMPORTS, improve_script

CROWDED = "plt.bar([f'Department{i}' for i in range(12)], range(1, 13))"


@pytest.mark.parametrize(
    "code",
    [
        f"{CROWDED}\n# Save it.\nplt.savefig('a.png')  # done",
        f"{CROWDED}; plt.savefig('é.png'); plt.close()",
        f"{CROWDED}\nif True: x = 1; plt.show()",
        f"def main():\n\tfig = plt.figure()\n\t{CROWDED}\n\tfig.savefig(\n\t\t'a.png')\nmain()",
        f"from matplotlib.backends.backend_pdf import PdfPages\n"
        f"with PdfPages('a.pdf') as pdf:\n  {CROWDED}\n  pdf.savefig()",
        f"def make():\n    {CROWDED}\n    return plt.gcf()\nmake().savefig('a.png')",
        f"{CROWDED}\nplt.savefig('a.png'); plt.savefig('a.svg')",
        CROWDED,
        "pd.Series(1, [f'Department{i}' for i in range(12)]).plot.bar(rot=0).figure.savefig('a.png')",
    ],
    ids=range(9),
)
def test_a_fix_finds_its_place_and_a_second_improve_changes_nothing(code):
    result = improve_script(code)
    assert (result.approved, result.best.draft.author, result.usage.calls) == (True, "mechanical fixes", 0)
    assert Path("mine.py").read_text(encoding="utf-8") == IMPORTS + code + "\n"
    fixed, picture = result.source.read_text(encoding="utf-8"), result.figure.read_bytes()
    if ";" not in code and ")." not in code:
        assert not [line for line in difflib.ndiff(code.splitlines(), fixed.splitlines()) if line.startswith("-")]
    assert figloop.improve(result.source).source.read_text(encoding="utf-8") == fixed
    result.figure.unlink()
    rerun_figure(result.folder)
    assert result.figure.read_bytes() == picture
