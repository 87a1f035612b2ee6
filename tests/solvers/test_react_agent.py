import pytest

from figloop import ReActAgent
from figloop.testing import ScriptedModel
from tests.support.tools import nap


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


@pytest.mark.parametrize(
    "said",
    ["Thought: Answer: 4", "**Thought:** **Answer:** 4", "Thought: I know it Final Answer: 4", "Thought:Answer: 4"],
)
async def test_an_answer_on_the_thoughts_own_line(said):
    agent = ReActAgent("agent", "A clerk.", [], model_client=ScriptedModel([said]))
    assert (await agent.run("Two and two?")).messages[-1].content == "4"
