import json
import threading

import pytest

import figloop
from figloop.critics.merged_points import merged_critique
from figloop.errors import InputError
from figloop.records import Review
from figloop.testing import ScriptedModel
from tests.support.scripts import reply


@pytest.mark.slowish
def test_a_panel_reviews_at_once_and_all_must_approve(models, sales):
    together = threading.Barrier(3, timeout=30)

    def critic(request):
        together.wait()
        if len(server.to("coder")) == 1 and "legibility" not in request.text:
            return "1. The title is dull.\n2. " + ("Sort the bars." if "honesty" in request.text else "Say when.")
        return "NO_ISSUES"

    server = models([reply("A"), reply("B")], [critic] * 6)
    result = figloop.plot(sales, "revenue by region", critics=3)
    assert (result.approved, result.best.index) == (True, 1)
    assert (
        "1. The title is dull. (accuracy and honesty)\n2. Say when. (accuracy)\n3. Sort the bars. (honesty)"
        in server.to("coder")[1].text
    )


@pytest.mark.slowish
def test_named_critics_have_their_own_models_and_concerns(cli, models, red):
    server = models(["NO_ISSUES"], ["Too red."])
    done = cli("review", red, "--critic", "stats@coder=error bars", "--critic", "Art editor=colour", "--json")
    assert [(each["critic"], each["verdict"]) for each in json.loads(done.stdout)["reviews"]] == [
        ("stats", "approved"),
        ("Art editor", "revise"),
    ]
    assert "error bars" in server.to("coder")[0].text
    assert done.returncode == 1


@pytest.mark.slowish
def test_a_function_named_critic_still_judges_after_an_answer(models, sales):
    objections = ["The logo is missing."]

    def critic(evidence):
        return objections

    models([reply(title) for title in "ABCD"], ["NO_ISSUES"] * 4)
    assert figloop.plot(sales, "revenue by region", out="run", critics=[critic]).doubts
    objections.append("The source is missing.")
    answered = figloop.improve("run", answer=1, critics=[critic], rounds=1)
    assert not answered.approved
    assert [error.message for error in answered.rounds[3].errors] == ["The source is missing."]


def test_no_agent_may_pass_for_the_measuring_critic(sales):
    critic = figloop.VisionCritic("measuring", ScriptedModel(["The title is misleading."]))
    with pytest.raises(InputError, match="another name"):
        figloop.plot(sales, "revenue by region", critics=[critic])


def test_a_fault_in_other_words_is_one_point_and_another_axis_is_not():
    said = {
        "layout": "Faults:\n1. The legend covers the tallest bar.\n   Move it outside.\n"
        "2. The x axis label lacks a unit.",
        "clarity": "- The y axis label lacks a unit.\n- Move the legend, which covers the tallest bar.",
    }
    reviews = [Review(critic="critic", verdict="revise", critique=text, concern=name) for name, text in said.items()]
    assert merged_critique(reviews).splitlines() == [
        "1. The legend covers the tallest bar. Move it outside. (layout and clarity)",
        "2. The y axis label lacks a unit. (clarity)",
        "3. The x axis label lacks a unit. (layout)",
    ]
