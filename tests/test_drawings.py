import ctypes.util
import json
import sys
from pathlib import Path

import pytest
from PIL import Image

import figloop
from figloop.apps.bench.unicorn_drawers import planned_calls
from figloop.render.probe.svg import SvgJob
from tests.support.drawings import BOX, svg_file
from tests.support.server import Raw, call, calls, error

SUN = ("add_circle", {"cx": 90, "cy": 90, "r": 40, "id": "sun", "fill": "gold"})


def test_the_coder_draws_sees_its_drawing_and_revises(models):
    server = models(
        [
            calls(SUN, ("create_svg", {"width": 1, "height": 1}), ("set_fill", "{oops"), ("inspect_progress", {})),
            "DONE",
            call("set_fill", id="sun", color="red"),
            "DONE",
        ],
        ["The sun should be red.", "NO_ISSUES"],
    )
    result = figloop.draw("a red sun", size="320x200")
    first, second, third, _ = server.to("coder")
    assert not {"create_svg", "export_svg"} & set(first.tools)
    assert "canvas" not in json.dumps([tool["function"]["parameters"] for tool in first.body["tools"]])
    assert "no such tool" in second.text
    assert second.pictures[0].getpixel((90, 90)) == (255, 215, 0)
    assert ('id="sun"' in third.text, "should be red" in third.text, third.pictures) == (True, True, [])
    assert (result.approved, result.source.name) == (True, "figure.svg")
    picture = Image.open(result.figure)
    assert (picture.size, picture.getpixel((90, 90))) == ((320, 200), (255, 0, 0, 255))


def test_endless_calling_ends_in_a_stated_stop(models):
    models(critic=["NO_ISSUES"]).replies["coder"] = lambda _: calls(SUN)
    assert "stopped after 25 turns" in figloop.draw("a sun").best.draft.summary


def test_drawing_nothing_is_a_failure(models):
    models(["DONE"])
    assert "Nothing was drawn" in figloop.draw("a sun", rounds=1).rounds[0].failure


def test_a_model_without_tools_writes_the_document_and_it_is_disarmed(models):
    document = '<svg width="99" height="99" onload="x()"><script>x()</script><circle r="50"/></svg>'
    models([error(400, "tools are not supported"), f"```svg\n{document}\n```"], ["NO_ISSUES"])
    assert "x()" not in figloop.draw("a dot").source.read_text()


def test_without_a_model_draw_says_that_it_needs_one(cli):
    done = cli("draw", "a sun")
    assert (done.returncode, "needs a model" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (BOX + '<text x="100" y="75" text-anchor="middle">Fits</text>', []),
        ('<circle cx="300" cy="0" r="40" fill="gold"/><g display="none"><circle r="0"/></g>', []),
        ('<path d="M0 0h300v200H0z" fill="none"/><rect width="300" height="200" fill="#fff"/>' + BOX, []),
        ('<circle cx="99" cy="70" r="5"/>' + BOX.replace("fill", 'opacity="0.5" fill'), []),
        ('<defs><circle id="c" r="9"/></defs><use xlink:href="#c" x="50" y="50"/>', []),
        ('<text transform="rotate(45 50 50)" x="50" y="50">Slanted one</text>'
         '<text transform="rotate(45 80 50)" x="80" y="50">Slanted two</text>', []),
        ('<g transform="translate(900)"><circle r="9"/></g>', ["shape-off-canvas"]),
        ('<line x1="5" y1="5" x2="90" y2="90"/>', ["shape-invisible"]),
        ('<style>.w { fill: white }</style><circle class="w" cx="50" cy="50" r="9"/>', ["shape-invisible"]),
        ('<circle cx="99" cy="70" r="5"/>' + BOX, ["shape-hidden"]),
        ('<text x="50" y="50">First</text><text x="60" y="54">Second</text>', ["text-overlap"]),
        ('<text x="270" y="50">Runs off the edge</text>', ["text-clipped"]),
        (BOX + '<text x="100" y="75" text-anchor="middle">Far too long a label</text>', ["text-spills"]),
        ('<rect width="300" height="200" fill="navy"/><text x="50" y="50">Dark</text>', ["low-contrast"]),
        ('<text x="50" y="50">a\U0010fffc</text>', ["missing-glyph"]),
    ],
    ids=range(15),
)  # fmt: skip
def test_the_rules_for_drawings(body, rules):
    assert [finding.rule for finding in figloop.check(svg_file(body))] == rules


def test_improve_mends_texts_and_keeps_the_rest_of_an_editors_file():
    head = (
        '<?xml version="1.0"?>\n<!-- Café -->\n<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>\n'
        '<svg xmlns="&ns;" xmlns:e="urn:editor" width="80mm" height="50mm" viewBox="0 0 80 50">\n<e:view zoom="2"/>\n'
    )
    body = "<text x='70' y='9' style='font-size:4px'>At the edge</text>\n"
    body += "<text x='5' y='30' font-size='5' fill='#eee'>Pale</text>"
    result = figloop.improve(svg_file(body, head))
    assert result.approved
    assert result.source.read_text(encoding="utf-8").startswith(head)
    assert figloop.improve(result.source).source.read_bytes() == result.source.read_bytes()


def test_a_model_edits_an_svg_file_through_the_tools(models):
    models([call("set_fill", id="rect-1", color="red"), "DONE"], ["NO_ISSUES"])
    result = figloop.improve(
        svg_file(f"<g>{BOX.replace('fill=', 'style=').replace('#eee', 'fill:#eee')}</g>"), "make it red"
    )
    assert Image.open(result.figure).getpixel((99, 70)) == (255, 0, 0, 255)


@pytest.mark.parametrize("sandbox", ["", "basic"])
def test_no_reference_is_followed(server, tmp_path, monkeypatch, sandbox):
    monkeypatch.setenv("FIGLOOP_SANDBOX", sandbox)
    Image.new("RGB", (9, 9), "red").save("red.png")
    fetched = []
    server.files["/red.png"] = lambda _: fetched.append(1) or Raw(404)
    links = [tmp_path / "red.png", f"{server.address}/red.png"]
    result = figloop.improve(svg_file("".join(f'<image href="{link}" width="300" height="200"/>' for link in links)))
    assert [finding.rule for finding in result.findings] == ["external-reference"]
    assert (Image.open(result.figure).getpixel((150, 100)), fetched) == ((0, 0, 0, 0), [])


@pytest.mark.parametrize(
    ("head", "words"),
    [
        ('<!DOCTYPE svg [<!ENTITY x SYSTEM "a.svg">]><svg>&x;', "entity"),
        ('<!DOCTYPE svg [<!ENTITY a "a"><!ENTITY b "&a;&a;">]><svg>', "entity"),
        ('<svg width="90000" height="90000">', "8192"),
        ('<svg width="9" height="9">R & D', "line 1"),
        ('<svg width="9" height="9">' + "<g>" * 200 + "</g>" * 200, "nested"),
        ("<svg>", "no size"),
    ],
    ids=range(6),
)
def test_a_bad_svg_is_refused_with_its_cause(head, words):
    with pytest.raises(figloop.FigloopError, match=words):
        figloop.check(svg_file("", head))


@pytest.mark.skipif(not ctypes.util.find_library("cairo"), reason="needs the cairo library")
def test_cairo_gives_pdf_eps_and_the_other_png():
    result = figloop.improve(svg_file(BOX), renderer="cairo", formats="pdf,eps,svg", dpi=192)
    assert [(result.folder / f"figure.{kind}").read_bytes()[:4] for kind in ("pdf", "eps", "svg")] == [
        b"%PDF",
        b"%!PS",
        b"<svg",
    ]
    assert Image.open(result.figure).size == (600, 400)


def test_a_missing_cairo_affects_only_what_needs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "cairosvg", None)
    order = {
        "source": Path(svg_file(BOX)).read_text(),
        "scale": 1,
        "renderer": "resvg",
        "formats": [],
        "measured": False,
    }
    assert SvgJob(order).render(order, "")["size"] == (300, 200)
    assert "apt install libcairo2" in SvgJob(eps := order | {"formats": ["eps"]}).render(eps, "")["error"]


def test_the_unicorn_benchmark(cli, models):
    planner = json.loads(cli("bench", "unicorn", "--agent", "planner", "--json", "--out", "p").stdout)
    assert (planner["avg_score"], planner["perfect_runs"], Path(planner["contact_sheet"]).exists()) == (10, 1, True)
    baseline = json.loads(cli("bench", "unicorn", "--runs", 4, "--json").stdout)
    assert baseline["avg_score"] == 10 - sum(baseline["fail_counts"].values()) / 4 < 10
    *all_but_the_eye, eye = planned_calls()
    server = models([calls(*all_but_the_eye), "DONE", calls(eye), "DONE"], ["NO_ISSUES"] * 2)
    model = json.loads(cli("bench", "unicorn", "--agent", "model", "--runs", 1, "--json").stdout)
    assert (model["without_feedback"]["avg_score"], model["avg_score"]) == (6, 10)
    assert "the eye's centre must be inside the head" in server.to("coder")[2].text


def test_the_unicorn_checks_at_their_edges():
    assert not any(figloop.unicorn_checks("<svg").values())
    checks = figloop.unicorn_checks(
        '<svg width="400" height="300"><defs><g id="extra"/></defs><circle id="head" cx="0" cy="9" r="5" fill="red"/>'
        '<circle id="eye" cx="3" cy="13" fill="none"/><polygon id="horn" points="0,0 1,9 2,0" fill="blue"/></svg>'
    )
    assert [name for name, passed in checks.items() if passed] == ["valid_xml", "canvas_size", "no_extra_ids"]
