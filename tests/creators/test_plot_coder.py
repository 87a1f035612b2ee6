from figloop import PlotCoder
from figloop.testing import ScriptedModel, tool_call
from tests.support.scripts import reply


async def test_the_coder_is_an_agent_of_its_own():
    model = ScriptedModel([reply("First"), tool_call("edit_script", old="First", new="Second")])
    coder = PlotCoder("coder", model)
    await coder.run(task="a bar chart")
    assert "title='Second'" in (await coder.run(task="retitle it")).messages[-1].content
