import difflib
from pathlib import Path

import pytest

import figloop
from tests.support.processes import rerun_figure
from tests.support.scripts import reply
from tests.support.server import call
from tests.support.user_scripts import CUT, IMPORTS, improve_script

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


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("plt.bar([f'Big team {i}' for i in range(8)], range(1, 9))", "wrap the x tick labels"),
        ("pd.Series(1, pd.date_range('2024', periods=90).astype(str)).plot.bar(rot=0)", "show fewer x ticks"),
        ("plt.plot(['1', '10', '2', '30'], [1, 10, 2, 30])", "plot the x values as numbers"),
        (
            "df = pd.DataFrame({'d': ['2024-01-01', '2024-01-02', '2024-09-01'], 'v': [1, 2, 3]})\ndf.plot(x='d')",
            "dates",
        ),
        ("plt.plot([1, 2], label='a'); plt.legend(loc='center')", "move the legend to a free corner"),
        ("plt.plot(np.sin(np.arange(200)), label='a'); plt.legend(loc='center')", "beside the panel"),
        ("plt.pie([96, 1, 1, 1], labels=list('wxyz'), autopct='%.1f%%')", "name the slices in a legend"),
        ("plt.plot([1, 2]); plt.title('A very long title ' * 7, loc='left')", "wrap the long text"),
        ("plt.plot([1, 2], color='yellow')", "stronger colour"),
    ],
    ids=range(9),
)
def test_kinds_of_fix(code, words):
    result = improve_script(code)
    assert result.approved
    assert words in result.best.draft.summary


def test_categories_keep_their_names_and_values():
    result = improve_script("plt.bar([f'Shop {chr(65 + i % 26)}{i}' for i in range(45)], np.arange(45) + 1)")
    before, after = ((result.folder / f"rounds/0{n}/values.csv").read_text() for n in (0, 1))
    assert result.approved
    assert before == after


@pytest.mark.parametrize(
    ("code", "wish", "forbidden"),
    [
        (CUT, "keep the y axis from 90 to 94", "set_ylim"),
        ("plt.plot([1, 2], color='yellow')", "the line must be yellow", "#"),
        ("plt.figure(figsize=(2, 2)); plt.barh([f'n{i}' for i in range(70)], 1)", "it must be 2x2 inches", "set_size"),
    ],
)
def test_a_fix_never_undoes_what_was_asked_for(code, wish, forbidden):
    result = improve_script(code, wish)
    assert (result.stop, result.approved) == ("stalled", False)
    assert forbidden not in result.source.read_text()


def test_series_in_colours_that_were_asked_for_get_dashes():
    result = improve_script(
        "plt.plot([1, 2], 'b', label='u'); plt.plot([2, 3], 'b', label='v'); plt.legend()", "both blue"
    )
    assert result.approved
    assert "linestyle" in result.source.read_text()


def test_what_no_edit_can_mend_costs_no_rounds(models):
    server = models([], ["NO_ISSUES"])
    result = improve_script("plt.plot([1, 2]); plt.title('\\U0010fffc')")
    assert (result.stop, server.to("coder")) == ("stalled", [])
    assert "no installed font" in result.reason


def test_fixes_also_serve_in_plot_and_are_free(models, sales):
    server = models([reply(extra="ax.set_ylim(2000, 4500)")], ["NO_ISSUES"])
    result = figloop.plot(sales, "revenue by region", rounds=1)
    assert (result.approved, result.best.index, result.best.draft.origin, len(server.requests)) == (True, 1, "model", 2)


def test_a_model_gets_the_originals_files_and_no_others(models, guarded, tmp_path):
    for name, content in {
        "code/lib.py": "SCALE = 2",
        "data/v.txt": "1 2 3",
        "code/.env": "K",
        "code/other": "o",
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    Path("code/plot.py").write_text(
        f"{IMPORTS}import lib, os\nos.path.exists('.env') and open('.env')\n"
        "plt.plot(np.loadtxt('../data/v.txt') * lib.SCALE)\nplt.title('Old')\nplt.show()\n"
    )
    edits = [
        ("'Old'", f"open({str(tmp_path / 'code/other')!r}).read()"),
        (f"open({str(tmp_path / 'code/other')!r}).read()", "'New'"),
    ]
    server = models([call("edit_script", old=old, new=new) for old, new in edits], ["NO_ISSUES"])
    result = figloop.improve("code/plot.py", "retitle it")
    assert "PermissionError" in result.rounds[1].failure
    assert (result.approved, result.best.index, len(server.to("critic"))) == (True, 2, 1)
    assert {"lib.py", "v.txt", ".env", "other"} & {file.name for file in result.folder.iterdir()} == {"lib.py", "v.txt"}
    rerun_figure(result.folder)


def test_a_broken_script_goes_to_the_coder_or_is_reported(models):
    with pytest.raises(figloop.FigloopError, match="line 4: NameError"):
        improve_script("plt.plot(nope)")
    models([call("edit_script", old="nope", new="[1, 2]")], ["NO_ISSUES"])
    assert improve_script("plt.plot(nope)").approved


def test_the_original_survives_being_its_own_output_folder():
    first = improve_script(CUT, out="run")
    with pytest.raises(figloop.FigloopError, match="another --out"):
        figloop.improve(first.source, out="run")
    assert first.source.exists()


def test_the_command_shows_the_diff(cli):
    Path("mine.py").write_text(IMPORTS + CUT)
    done = cli("improve", "mine.py", "--no-model")
    assert done.returncode == 0
    assert "+# Start the bars at zero.\n+plt.gca().set_ylim(0, " in done.stdout
