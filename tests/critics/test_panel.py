import json
import threading

import figloop
from tests.support.scripts import reply


def test_a_panel_reviews_at_once_and_all_must_approve(models, sales):
    together = threading.Barrier(3, timeout=30)

    def critic(request):
        together.wait()
        if len(server.to("coder")) == 1 and "legibility" not in request.text:
            return "1. The title is dull.\n2. " + (
                "Sort the bars." if "mislead: scales" in request.text else "Say when."
            )
        return "NO_ISSUES"

    server = models([reply("A"), reply("B")], [critic] * 6)
    result = figloop.plot(sales, "revenue by region", critics=3)
    assert (result.approved, result.best.index) == (True, 1)
    assert (
        "- The title is dull. (critic_1)\n- Say when. (critic_1)\n- Sort the bars. (critic_3)"
        in server.to("coder")[1].text
    )


def test_named_critics_have_their_own_models_and_concerns(cli, models, red):
    server = models(["NO_ISSUES"], ["Too red."])
    done = cli("review", red, "--critic", "stats@coder=error bars", "--critic", "Art editor=colour", "--json")
    assert [(each["critic"], each["verdict"]) for each in json.loads(done.stdout)["reviews"]] == [
        ("stats", "approved"),
        ("Art editor", "revise"),
    ]
    assert "error bars" in server.to("coder")[0].text
    assert done.returncode == 1
