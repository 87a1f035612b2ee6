"""Scripts that run unchanged on AutoGen 0.2 and on figloop.classic. Each gives what a user could observe, as JSON.

To record 0.2's results anew, in an environment with autogen-agentchat 0.2.40, pillow, pytest and replicate:

    python -m tests.classic.scenarios
"""

import asyncio
import inspect
import json
import warnings
from pathlib import Path

from tests.classic.scenarios import groups, multimodal, patterns, tools_and_code
from tests.classic.scenarios.stage import Stage, plain

RECORDED = Path(__file__).with_name("recorded.json")
SCENARIOS = {
    f"{module.__name__.rpartition('.')[2]}.{name}": function
    for module in (multimodal, patterns, groups, tools_and_code)
    for name, function in vars(module).items()
    if inspect.isfunction(function) and list(inspect.signature(function).parameters) == ["stage"]
}


def played(name, package):
    with Stage(package) as stage, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = SCENARIOS[name](stage)
        result = asyncio.run(result) if inspect.iscoroutine(result) else result
    assert not stage.complaints and not any(stage.replies.values()), (stage.complaints, stage.replies)
    return json.loads(json.dumps(result, default=plain))
