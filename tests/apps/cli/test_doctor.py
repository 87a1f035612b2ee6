import json

from tests.support.server import call, error


def test_doctor_tries_each_model(cli, models):
    models(["OK", "I see no picture.", call("report_number", number=7)], [error(401)])
    done = cli("doctor", "--json")
    found = {each["subject"]: each for each in json.loads(done.stdout)}
    assert list(found) == ["sandbox", "fonts", "renderers", "model coder", "model critic"]
    assert found["sandbox"]["state"] != "failed"
    assert found["model coder"]["detail"].endswith("does not see pictures, so it cannot be the critic; calls tools.")
    assert (found["model critic"]["state"], done.returncode) == ("failed", 1)
