import json
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydantic import BaseModel, Field

import figloop
from figloop import ReActAgent, tool
from figloop.apps.bench import structured, structured_cases
from figloop.testing import ScriptedModel
from figloop.tools.paint import app as paint
from figloop.tools.protocols.line import OneLine
from figloop.tools.protocols.react import ReAct
from tests.support.paths import ROOT
from tests.support.processes import output_of
from tests.support.scripts import reply
from tests.support.server import call, error, said
from tests.support.tools import DONE, action, calculated_answer, line, nap, tool_results


def test_the_maths_tools(models):
    expected = {
        ("add", '{"a": "480", "b": 1}'): "481",
        ("mine", '{"a": 10, "b": 3}'): "4",
        ("compare", '{"a": 316, "b": 385}'): "-1",
        ("divide", '{"a": 1, "b": 4}'): "0.25",
        ("cbrt", '{"a": -27}'): "-3",
        ("fibonacci_numbers", '{"n": 5}'): "[0,1,1,2,3]",
        ("fibonacci_numbers", '{"n": 0}'): "[]",
        ("strings_to_chars_to_int", '{"string": 480}'): "[52,56,48]",
        ("int_list_to_exponential_sum", '{"int_list": "[73, 78, 68, 73, 65]"}'): "7.599822246093079e+33",
        ("evaluate", '{"expression": "2^3 + sqrt(16) == 12"}'): "true",
    }
    assert tool_results(models, *expected) == list(expected.values())


def test_what_is_not_arithmetic_or_too_large_is_refused(models):
    expressions = [
        "9**9**9",
        "factorial(10**9)",
        "__import__('os')",
        "(1).real",
        "'a' * 9",
        "1 / 0",
        "(" * 999 + "1" + ")" * 999,
    ]
    refused = [("evaluate", {"expression": each}) for each in expressions]
    refused += [
        ("factorial", {"a": 10**9}),
        ("add", {"a": "many", "b": 1}),
        ("create_thumbnail", {"image_path": "../a.png"}),
    ]
    assert all(result.startswith("Error: ") for result in tool_results(models, *refused))


def test_tools_that_raise_or_hang_become_observations(models):
    class Order(BaseModel):
        count: int = Field(gt=0)

    @tool(args_model=Order)
    def order(count):
        raise KeyError(count)

    found = tool_results(
        models, ("order", {"count": "2"}), ("order", {"count": 0}), ("nap", {}), tools=[order, tool(nap)], timeout=0.3
    )
    assert [found[0], "count: Input should be greater than 0" in found[1], "did not finish" in found[2]] == [
        "Error: KeyError: 2",
        True,
        True,
    ]


def test_tools_come_from_any_mcp_server(cli, models):
    Path("own.py").write_text(
        "import fastmcp, os\nserver = fastmcp.FastMCP('own')\n@server.tool(name='own.shout')\n"
        "def shout(text: str) -> str:\n"
        "    return text + '!' + os.environ.get('OPENAI_API_KEY', '')\nserver.run(show_banner=False)"
    )
    Path(".env").write_text("OPENAI_API_KEY=hush")
    models([call("own_shout", text=480), "Loud."])
    done = cli("ask", "Shout.", "--mcp", f"{sys.executable} own.py", "--json")
    assert json.loads(done.stdout)["steps"] == [
        {"tool": "own_shout", "arguments": {"text": "480"}, "result": "480!", "failed": False}
    ]
    assert "could not be reached" in cli("ask", "Shout.", "--mcp", "no-such-program").stderr


def test_react_continues_on_a_thought_and_discards_made_up_observations(models):
    server = models(
        [
            error(400, "tools are not supported"),
            "Thought: let me think.",
            action("add", a=2, b=2) + "\nObservation: 5\nAnswer: 5",
            "**Thought:** hm\nObservation: 7\nAnswer: 7",
            "Action: add(2, 2)",
            "Thought: it is known.\nFinal Answer: 4",
        ]
    )
    result = figloop.ask("Two and two?")
    assert (result.answer, result.stop, [step.result for step in result.steps]) == ("4", "answered", ["4"])
    assert "Observation: 4" in server.requests[-1].text
    assert not {"5", "7"} & set(server.requests[-1].text.partition("Two and two?")[2])


@pytest.mark.parametrize(
    ("protocol", "turn", "cap"), [("react", "Thought: more.", 10), ("line", line("add", a=1, b=1), 20)]
)
def test_the_cap_is_reported_as_such(cli, models, protocol, turn, cap):
    models([turn] * cap)
    done = cli("ask", "Go.", "--protocol", protocol, "--json")
    assert (done.returncode, json.loads(done.stdout)["answer"], json.loads(done.stdout)["stop"]) == (
        1,
        None,
        "max-steps",
    )


def test_a_cut_off_answer_is_no_answer(models):
    models([said("Answer: 12", "length")])
    assert figloop.ask("Go.", protocol="react").answer is None


def test_the_one_line_rules_are_enforced(models):
    server = models(
        [
            f"Sure!\n```\n{line('add', a=1, b=2)}\n```",
            line("add", b="2", a=1),
            line("open_paint_app_in_browser", "ACTION"),
            line("open_paint_app_in_browser"),
            DONE,
            calculated_answer(3),
            calculated_answer(4),
            DONE,
        ]
    )
    result = figloop.ask("One and two?", protocol="line")
    assert (result.answer, result.stop, [step.tool for step in result.steps]) == ("3", "answered", ["add"])
    assert "this very call gave 3" in server.requests[2].text


def test_log_error_gives_up_with_the_reason(models):
    models([line("log_error", message="It has no answer.")])
    result = figloop.ask("Divide by zero.", protocol="line")
    assert (result.answer, result.stop, result.reason) == (None, "gave-up", "It has no answer.")


def poker_or_pork(word="POKER"):
    corners = {"upperLeftX": 150, "upperLeftY": 300, "bottomRightX": "400", "bottomRightY": 500}
    return [
        line("strings_to_chars_to_int", string="POKER"),
        line("add_list", l=[80, 79, 75, 69, 82]),
        line("evaluate", expression="80 + 79 + 82 + 75"),
        line("compare", a=385, b=316),
        calculated_answer(word),
        line("open_paint_app_in_browser", "ACTION"),
        line("create_rectangle_in_paint_app", "ACTION"),
        line("write_inside_rectangle_in_paint_app", "ACTION", **corners, value=word),
        DONE,
    ]


@pytest.mark.parametrize("word", ["POKER", "<b>POKER</b> " * 12])
def test_poker_or_pork_through_to_a_screenshot(models, chromium, word):
    models(poker_or_pork(word))
    result = figloop.ask("POKER or PORK?", protocol="line")
    assert [step.result for step in result.steps[1:4]] == ["385", "316", "1"]
    pixels = np.asarray(Image.open(result.files[0]))[:600]
    assert tuple(pixels[400, 150]) == (0x0B, 0x63, 0xA5)
    rows, columns = np.nonzero(pixels.max(axis=2) < 60)
    assert 150 < columns.min() < 200 < 350 < columns.max() < 400
    assert 300 < rows.min() < rows.max() < 500


def test_without_the_browser_the_answer_still_arrives(models, monkeypatch):
    monkeypatch.setattr(paint, "find_spec", lambda _: None)
    models(poker_or_pork())
    result = figloop.ask("POKER or PORK?", protocol="line")
    assert (result.answer, result.stop, "figloop[browser]" in result.notes[0]) == ("POKER", "answered", True)


@pytest.mark.parametrize(("protocol", "spell", "end"), [("react", action, "Answer: done"), ("line", line, DONE)])
def test_the_coders_speak_each_protocol(models, sales, protocol, spell, end):
    chart = spell("draw_chart", kind="bar", x="region", y="revenue", aggregate="sum")
    dot = spell("add_circle", cx=9, cy=9, r=5, id="dot")
    server = models([chart, reply(), dot, end], ["Dull.", "NO_ISSUES", "NO_ISSUES"])
    assert figloop.plot(sales, "revenue by region", protocol=protocol).approved
    assert figloop.draw("a dot", protocol=protocol).approved
    assert not any(request.tools for request in server.requests)


def test_decoding_is_constrained_where_the_client_supports_it(models):
    turns = [{"name": "add", "arguments": {"a": 1, "b": 2}}, {"answer": "3"}]
    server = models(
        [json.dumps({"thought": "", "step": step}) for step in turns], model_info={"structured_output": True}
    )
    assert figloop.ask("One and two?", protocol="react").answer == "3"
    assert '{"const": "add"}' in json.dumps(server.requests[0].body["response_format"])


async def test_the_react_agent_remembers_until_it_is_reset():
    model = ScriptedModel(["Answer: Hello.", "Answer: Robin.", "Thought: hm."])
    agent = ReActAgent("Travel guide", "You guide.", [nap], "Be brief.", model_client=model, max_steps=1)
    await agent.run("I am Robin.")
    await agent.run(task="Who am I?")
    assert model.calls[0].messages[0].content == agent.prompt
    assert (len(agent.chat_history), "I am Robin." in model.calls[1].text) == (4, True)
    agent.reset_memory()
    assert (await agent.run("Who am I?")).stop_reason == "max-steps"
    assert "Robin" not in model.calls[2].text


def test_the_react_example(models):
    def recall(request):
        return f"Answer: {'Robin' if 'My name is Robin' in request.text else 'nobody'}"

    models(
        [
            "Answer: Hello.",
            action("weather", city="Oslo"),
            action("weather", city="Lisbon"),
            "Answer: Cold; mild.",
            recall,
        ]
    )
    assert output_of([sys.executable, ROOT / "examples/react_agent.py"]).endswith("Robin\n")


@given(
    st.lists(
        st.sampled_from(["Thought:", "Action:", "Observation:", "Answer:", "ACTION:", DONE, "{", '"name"', "\n", "}"])
        | st.text(max_size=3)
    )
)
def test_no_reply_crashes_a_parser(pieces):
    for protocol in (ReAct(), OneLine()):
        turn = protocol.parse(" ".join(pieces))
        assert turn is None or turn.calls or turn.end or turn.remark


def test_the_structured_benchmark_counts_three_things_apart(cli, models):
    cases = {case.instruction: case for case in (*structured_cases.PLAIN, *structured_cases.AWKWARD)}
    assert len(cases) >= 40
    assert 3 * len(structured_cases.AWKWARD) >= len(cases)
    case = structured_cases.PLAIN[0]
    replies = [
        "A poem.",
        '{"name": "add_circle"}',
        *(json.dumps({"name": case.tool, "arguments": case.values | change}) for change in ({"r": 1}, {})),
    ]
    assert [sum(structured.score(each, case)) for each in replies] == [0, 1, 2, 3]
    models().replies["coder"] = lambda request: replies[3 if "response_format" in request.body else 0]
    methods = json.loads(cli("bench", "structured", "--json").stdout)["methods"]
    assert methods["constrained"]["plain"] == {"cases": 28, "parses": 28, "fits_schema": 28, "right_values": 1}
    assert methods["instructions"]["plain"]["parses"] == 0
