import json
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import figloop
from figloop.errors import InputError
from figloop.fetch import FetchPolicy, fetch
from tests.support.results import values
from tests.support.scripts import EMPTY_PANEL, REQUEST, reply
from tests.support.server import Raw


def test_the_folder_follows_the_contract(sales):
    result = figloop.plot(sales, REQUEST)
    assert result.folder.parent.name == "figloop-runs"
    assert {file.name for file in result.folder.iterdir()} == {
        *("figure.py", "figure.png", "values.csv", "report.html", "run.json", "rounds", "sales.csv")
    }
    record = json.loads((result.folder / "run.json").read_text())
    assert (record["format"], record["stop"], record["best"]) == (1, "approved", 0)
    assert (record["reviewed_by"], record["rounds"][0]["findings"]) == (["measuring"], [])
    totals = pd.read_csv(sales).groupby("region")["revenue"].sum()
    assert {row["x"]: int(row["y"]) for row in values(result)} == totals.to_dict()
    assert figloop.plot(sales, REQUEST).folder != result.folder


def test_a_round_is_on_disk_before_the_critic_answers(models, sales):
    def look(_request):
        record = json.loads(Path("out/run.json").read_text())
        return (
            "NO_ISSUES" if (record["stop"], record["best"], Path("out/figure.png").exists()) == (None, 0, True) else ""
        )

    models([reply()], [look])
    assert figloop.plot(sales, REQUEST, out="out").approved


@pytest.mark.parametrize("name", ["figure.py", "run.json", "sales.csv", "rounds/00/figure.png"])
def test_files_that_figloop_did_not_write_are_never_overwritten(sales, name):
    mine = Path("out", name)
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        figloop.plot(sales, REQUEST, out="out")
    assert mine.read_text() == "mine"


def test_an_earlier_run_is_replaced_unless_the_user_edited_it(sales):
    figloop.plot(sales, REQUEST, out=".", formats="svg")
    result = figloop.plot(sales, "mean profit by region", out=".")
    assert (sales.exists(), Path("figure.svg").exists()) == (True, False)
    result.source.write_text("# my changes")
    with pytest.raises(InputError, match=r"figure\.py"):
        figloop.plot(sales, REQUEST, out=".")
    assert result.figure.exists()


def test_exports_embed_truetype_fonts(sales):
    result = figloop.plot(sales, REQUEST, formats="svg,pdf", size="89mm", dpi=254)
    pdf = (result.folder / "figure.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert "<svg" in (result.folder / "figure.svg").read_text()
    assert Image.open(result.figure).width == 890


async def test_a_dataframe_inside_a_running_event_loop():
    frame = pd.DataFrame({"level": [0.1, 0.30000000000000004, 2]}, index=pd.date_range("2024-01-30", periods=3))
    result = figloop.plot(frame, "level over time")
    assert result._repr_png_().startswith(b"\x89PNG")
    assert [row["x"] for row in values(result)] == ["2024-01-30", "2024-01-31", "2024-02-01"]
    assert (result.folder / "data.csv").exists()


def test_names_and_cells_stay_text():
    hostile = '");import os;os.abort()#\n$x^$'
    frame = pd.DataFrame({"team": ["=1+1", "$5 to $10", "NA"], f"score {hostile}": [1, 2, 3]})
    result = figloop.plot(frame, "score by team")
    assert result.approved
    assert {row["x"] for row in values(result)} == {"'=1+1", "$5 to $10", "NA"}


def test_the_report_is_one_page_that_runs_nothing(models, sales, page):
    attack = "<img src=x onerror=\"document.title='hit'\"></pre><script>document.title='hit'</script>"
    models([reply(extra=f"{EMPTY_PANEL}\n# {attack}"), reply()], [attack, "NO_ISSUES"])
    result = figloop.plot(sales, f"{REQUEST} {attack}")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(result.report.as_uri())
    assert page.title() != "hit"
    assert [url for url in fetched if not url.startswith("data:")] == [result.report.as_uri()]
    first, second = (page.locator(f"#round-{n}") for n in (0, 1))
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    assert attack in first.locator(".critique").inner_text()
    assert EMPTY_PANEL in second.locator(".removed").first.inner_text()
    assert "4 model calls · 480 tokens" in page.locator("header").inner_text()
    picture, box = first.locator("img").bounding_box(), first.locator(".box").first.bounding_box()
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(0.8, abs=0.01)


async def test_downloads_have_limits(server):
    server.files.update({"/big": Raw(200, "x" * 2000), "/slow": server.stall})
    for path, words in (("/big", "download limit"), ("/slow", "did not finish"), ("/gone?key=hush", "404")):
        with pytest.raises(InputError, match=words) as caught:
            await fetch(server.address + path, FetchPolicy(max_bytes=1000, seconds=2))
        assert "hush" not in str(caught.value)
