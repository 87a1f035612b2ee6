from pydantic import BaseModel, Field

from figloop import tool
from tests.support.tools import nap, tool_results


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
