import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import figloop
from figloop.render import svg_document
from tests.support.server import calls

FINISH = ("finish", {"left_out": []})
CURVE = ("place_chart", {"id": "curve", "chart": {"kind": "line", "x": "epoch", "y": "loss"}, "width": 260})
DOT = ("add_circle", {"id": "dot", "cx": 12, "cy": 12, "r": 5})
SCRIPT = """\
import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("loss.csv")
fig, ax = plt.subplots(figsize=(8, 5), layout="constrained")
ax.plot(df.epoch, df.loss)
ax.set(xlabel="Epoch", ylabel="Loss")
fig.savefig("loss.png")
"""


def losses(last=0.5, name="loss.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"epoch,loss\n1,2.5\n2,1.25\n3,0.75\n4,{last}\n")
    return name


def placed(id, **others):
    return "place_figure", {"id": id, "figure": id, "width": 80, "row": 1, **others}


@pytest.mark.slowish
def test_a_chart_is_placed_as_vectors_with_its_account_and_follows_its_table(models):
    server = models([calls(CURVE, FINISH)], ["NO_ISSUES"] * 2)
    result = figloop.draw("the loss", data=losses())
    assert result.verdict.state == "approved"
    assert [(source.series[:6], source.verified) for source in result.sources] == [("curve:", True)]
    assert "verified: curve:" in server.to("critic")[0].text
    assert "<image" not in result.source.read_text() and ">Epoch</text>" in result.source.read_text()
    again = figloop.improve(result, data=losses(0.25, "new/loss.csv"))
    assert pd.read_csv(again.folder / "values.csv").y.tolist() == [2.5, 1.25, 0.75, 0.25]
    assert again.approved and again.source.read_text() != result.best.draft.source


@pytest.mark.slowish
def test_a_figure_that_was_edited_by_hand_stays_and_is_unchecked(models):
    server = models([calls(CURVE, FINISH), calls(DOT, FINISH)], ["NO_ISSUES"] * 3)
    result = figloop.draw("the loss", data=losses())
    result.source.write_text(result.source.read_text().replace(">Epoch<", ">Year<"))
    edited = figloop.improve(result, "add a dot")
    assert edited.approved and ">Year<" in edited.source.read_text() and edited.sources == []
    assert "was changed after it was placed" in str(edited.verdict)
    assert ">Year<" not in server.to("coder")[1].text


@pytest.mark.slow
def test_earlier_runs_become_lettered_panels_in_one_type(models):
    chart = figloop.plot(
        losses(), figloop.Chart(kind="bar", x="epoch", y="loss"), preset="slide", out="bars", no_model=True
    )
    Path("loss.py").write_text(SCRIPT)
    figloop.improve("loss.py", data="loss.csv", out="line", no_model=True)
    first = calls(placed("bars", letter="A"), placed("line", letter="B"), FINISH)
    models([first, calls(placed("line", letter="B", width=60), FINISH)], ["NO_ISSUES"] * 2)
    result = figloop.draw("both as panels", place=[chart, "line"], journal="nature")
    assert result.verdict.state == "approved" and [source.verified for source in result.sources] == [True, True]
    texts = {text.text: text for text in svg_document.parse(result.source.read_text()).iter("text")}
    assert {"a", "b"} <= texts.keys() and (result.folder / "figure.pdf").exists()
    assert all("7px" in text.get("style") for words, text in texts.items() if words in ("Epoch", "Loss"))
    for folder in ("bars", "line"):
        shutil.rmtree(folder)
    assert figloop.improve(result, "make b narrower").verdict.state == "approved"


@pytest.mark.slowish
def test_pictures_keep_their_shape_and_their_styles_to_themselves(models):
    Image.new("RGB", (200, 100), "red").save("blot.png")
    style = "<style>rect, text { fill: #0000ff }</style><script>x()</script>"
    Path("logo.svg").write_text(f'<svg viewBox="0 0 10 10">{style}<rect id="blot" width="10" height="10"/></svg>')
    square = ("add_rect", {"id": "own", "x": 2, "y": 2, "width": 10, "height": 10, "fill": "lime"})
    server = models([calls(placed("blot"), placed("logo"), square, FINISH)], ["NO_ISSUES"])
    result = figloop.draw("both", place=["blot.png", "logo.svg"])
    areas = {color: area for area, color in Image.open(result.figure).convert("RGB").getcolors()}
    assert [areas[color] for color in ((255, 0, 0), (0, 0, 255), (0, 255, 0))] == pytest.approx([3200, 6400, 100], 0.06)
    assert "blot: a picture, 0.50 times as high" in server.to("coder")[0].text
    assert "x()" not in result.source.read_text()
    assert result.approved and "Not checked: what the picture blot shows." in result.verdict.remarks


def test_what_cannot_be_placed_is_refused_before_a_model_is_asked(models):
    server = models([calls(DOT, ("finish", {"left_out": ["all"]}))], ["NO_ISSUES"])
    unfinished, asked = figloop.draw("a unicorn"), len(server.requests)
    Path("notes.txt").write_text("words")
    for source, why in [(unfinished, "Not approved"), ("notes.txt", "not a picture"), ("absent.png", "cannot be read")]:
        with pytest.raises(figloop.FigloopError, match=why):
            figloop.draw("a panel", place=source)
    assert len(server.requests) == asked


@pytest.mark.slowish
def test_two_panels_swap_their_widths_in_one_turn_and_one_alone_is_not_placed(models):
    Image.new("RGB", (200, 100), "red").save("blot.png")
    first = calls(placed("a", figure="blot", width=60), placed("b", figure="blot", width=100), FINISH)
    wider, narrower = placed("a", figure="blot", width=100), placed("b", figure="blot", width=60)
    server = models([first, calls(wider, FINISH), calls(wider, narrower, FINISH)], ["NO_ISSUES"] * 2)
    result = figloop.improve(figloop.draw("two panels", place=["blot.png"], size="170mm"), "swap them")
    frames = svg_document.parse(result.source.read_text()).iterfind(".//*[@data-placed]")
    assert result.approved and [frame.get("width") for frame in frames] == ["100", "60"]
    assert "'a' waits for another figure" in server.to("coder")[2].text


@pytest.mark.slow
def test_upright_bars_stay_upright_in_a_narrow_panel(models):
    Path("diets.csv").write_text("diet,weight\nUnrestricted,25\nMediterranean,31\nKetogenic,22\n")
    bars = figloop.plot("diets.csv", figloop.Chart(kind="bar", x="diet", y="weight"), out="bars", no_model=True)
    models([calls(placed("bars", width=45, height=50), FINISH)], ["NO_ISSUES"])
    result = figloop.draw("as a panel", place=[bars], journal="cell")
    texts = {text.text: text for text in svg_document.parse(result.source.read_text()).iter("text")}
    assert result.approved and "rotate(-90" in texts["Weight"].get("transform")


@pytest.mark.slow
@pytest.mark.parametrize(("width", "errors"), [(170, []), (80, ["empty-plot"])])
def test_a_waiver_goes_with_a_placed_figure_for_that_one_finding(models, width, errors):
    insets = (
        "fig.add_axes((0.7, 0.7, 0.1, 0.1), xticks=[], yticks=[], title='Inset')\n"
        "if fig.get_figwidth() < 4:\n"
        "    fig.add_axes((0.45, 0.7, 0.1, 0.1), xticks=[], yticks=[], title='Another')\n"
    )
    script = SCRIPT.replace("fig.savefig", f"{insets}fig.savefig")
    drafts = [f"```python\n{script.replace('Epoch', label)}```" for label in ("Epoch", "Pass", "Round")]
    models([*drafts, calls(placed("run", width=width), FINISH)], ["NO_ISSUES"] * 6)
    figloop.plot(losses(), "loss by epoch", out="run", rounds=8)
    assert figloop.improve("run", answer=1).approved
    result = figloop.draw("as a panel", place=["run"], journal="nature", rounds=1)
    assert [error.rule for error in result.best.errors] == errors
