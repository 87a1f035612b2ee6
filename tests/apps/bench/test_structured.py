import json

import pytest

from figloop.apps.bench import structured, structured_cases

pytestmark = pytest.mark.slow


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
