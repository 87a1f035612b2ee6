"""Where figloop.classic protects its users, or goes further, and so has nothing in 0.2 to be compared with."""

import asyncio
import json
from pathlib import Path

import pytest
from PIL import Image

import figloop.classic as autogen
from figloop import FigloopError
from tests.classic.scenarios.stage import Stage, png
from tests.support.server import KEY, Raw, error

TAG = "Look <img private.png>"


@pytest.fixture
def stage():
    Path("private.png").write_bytes(png("red"))
    Path("own.png").write_bytes(png("blue"))
    with Stage("figloop.classic") as started:
        yield started
    assert not started.complaints


def eye(stage):
    return autogen.MultimodalConversableAgent("eye", llm_config=stage.llm("ok", model="eye"), human_input_mode="NEVER")


def seen(stage):
    return [picture.getpixel((0, 0)) for request in stage.to("eye") for picture in request.pictures]


def test_a_carried_over_tag_attaches_nothing_beside_the_users_own(stage):
    writer = stage.agent("writer", llm_config=stage.llm(TAG))
    queue = [{"recipient": writer, "message": "go"}, {"recipient": eye(stage), "message": "See <img own.png>"}]
    stage.agent("user").initiate_chats([chat | {"max_turns": 1} for chat in queue])
    assert seen(stage) == [(0, 0, 255)]


@pytest.mark.parametrize(
    "hook", [lambda message, **_: f"{message}.", lambda message, **_: {"content": message.strip()}]
)
def test_a_hook_does_not_make_a_models_tag_the_users(stage, hook):
    writer = stage.agent("writer", llm_config=stage.llm(TAG))
    writer.register_hook("process_message_before_send", hook)
    writer.send(writer.generate_reply([{"role": "user", "content": "go"}]), eye(stage), request_reply=True)
    assert seen(stage) == [] and "not attached" in stage.to("eye")[0].text


def test_a_resumed_chat_trusts_only_its_opening(stage):
    members = [stage.agent("writer"), eye(stage)]
    manager = autogen.GroupChatManager(autogen.GroupChat(members, [], 2, speaker_selection_method="round_robin"))
    saved = [{"content": each, "role": "user", "name": "writer"} for each in ("<img own.png>", TAG, TAG)]
    speaker, message = manager.resume(json.dumps(saved))
    speaker.initiate_chat(manager, message=message, clear_history=False)
    assert seen(stage) == [(0, 0, 255)]


def test_a_models_tag_is_captioned_only_in_the_working_folder_and_only_once(stage):
    Path("work").mkdir()
    Path("work/made.png").write_bytes(png("lime"))
    writer = stage.agent(
        "writer", llm_config=stage.llm(f"{TAG} <img made.png>"), code_execution_config={"work_dir": "work"}
    )
    blind = stage.agent("blind")
    autogen.VisionCapability(stage.llm(TAG, model="eye")).add_to_agent(blind)
    writer.send(writer.generate_reply([{"role": "user", "content": "go"}]), blind, request_reply=True)
    blind.generate_reply(blind.chat_messages[writer][:1], writer)
    assert seen(stage) == [(0, 255, 0)]


def test_a_picture_in_the_system_message_reaches_the_model(stage):
    agent = eye(stage)
    agent.update_system_message("Match <img own.png>")
    agent.generate_reply([{"role": "user", "content": "go"}])
    assert seen(stage) == [(0, 0, 255)]


def test_detail_is_part_of_the_caches_key(stage):
    client, cache = autogen.OpenAIWrapper(**stage.llm("a", "b")), autogen.InMemoryCache()
    parts = [{"type": "image_url", "image_url": {"url": "own.png", "detail": each}} for each in ("low", "high", "low")]
    replies = [client.create(messages=[{"role": "user", "content": [part]}], cache=cache) for part in parts]
    assert [each.choices[0].message.content for each in replies] == ["a", "b", "a"]
    assert KEY not in str(vars(cache))


@pytest.mark.parametrize("load", [autogen.get_pil_image, lambda name: autogen.gpt4v_formatter(f"<img {name}>")])
def test_a_picture_that_cannot_load_raises(load):
    with pytest.raises(FigloopError, match=r"gone\.png"):
        load("gone.png")


def test_the_local_executor_is_confined_unless_told(guarded):
    Path("private").write_text("hidden")
    blocks = [autogen.CodeBlock(code="cat ../private", language="sh")]
    outputs = [
        autogen.LocalCommandLineCodeExecutor(work_dir="work", sandbox=each).execute_code_blocks(blocks).output
        for each in (True, False)
    ]
    assert "denied" in outputs[0] and outputs[1] == "hidden"


def test_an_async_chat_keeps_a_capability(stage):
    agent = stage.agent("agent", llm_config=stage.llm("ok"))
    agent.register_hook("process_last_received_message", str.upper)
    asyncio.run(stage.agent("user").a_initiate_chat(agent, message="go", max_turns=1))
    assert stage.sent()[0][1] == ["user", "GO"]


@pytest.mark.parametrize(("needs", "words"), [([2], "wait for each other"), ([9], "9")])
async def test_prerequisites_that_cannot_be_met_are_named(stage, needs, words):
    queue = [{"chat_id": 1, "prerequisites": needs}, {"chat_id": 2, "prerequisites": [1]}]
    with pytest.raises(ValueError, match=words):
        await stage.agent("user").a_initiate_chats([each | {"recipient": stage.agent("a")} for each in queue])


def test_a_service_that_takes_one_system_message_still_sums_up(server):
    def reply(request):
        is_late = request.body["messages"][-1]["role"] == "system"
        return error(400, "Expected last role User or Tool for serving but got system") if is_late else "fine"

    server.replies["m"] = reply
    agent, user = autogen.AssistantAgent("a", llm_config=server.entry("m")), autogen.ConversableAgent("user")
    assert user.initiate_chat(agent, message="x", max_turns=1, summary_method="reflection_with_llm").summary == "fine"


def test_a_worker_that_fails_is_named_and_the_next_is_tried(stage, server):
    server.answer = lambda _: Raw(200, '{"text": "out of memory", "error_code": 1}\0')
    entries = [{"model": "llava", "base_url": each.address} for each in (server, stage)]
    assert autogen.llava_call("<img own.png>", {"config_list": entries}) == "It is red."
    with pytest.raises(FigloopError, match="out of memory"):
        autogen.llava_call("<img own.png>", {"config_list": entries[:1]})


def test_the_graph_is_drawn(stage):
    a, b = stage.agent("a $x$"), stage.agent("b")
    autogen.visualize_speaker_transitions_dict({a: [a, b]}, [a, b], "graph.png")
    assert len(Image.open("graph.png").getcolors(2**16)) > 3


def test_a_name_that_is_not_supported_says_so():
    with pytest.raises(AttributeError, match="does not support 'runtime_logging'"):
        _ = autogen.runtime_logging


def test_the_private_methods_that_guides_name_can_be_used():
    class Quiet(autogen.ConversableAgent):
        def _print_received_message(self, message, sender):
            heard.append(self._message_to_dict(message)["content"])

    heard, (first, second) = [], (Quiet(name, human_input_mode="NEVER", description="d") for name in "ab")
    first.send("hello", second)
    assert heard == ["hello"] and first._append_oai_message("more", "user", second, is_sending=False)
    assert first.last_message(second) == {"content": "more", "role": "user", "name": "b"}
    assert autogen.GroupChat([first, second], [])._participant_roles() == "a: d\nb: d"


async def test_a_plain_function_runs_on_the_callers_loop_and_takes_loose_arguments():
    agent, loop = autogen.ConversableAgent("a"), asyncio.get_running_loop()

    @agent.register_for_execution()
    def look_up(code: str, limit: int = None):  # noqa: RUF013
        return [code, limit, asyncio.get_running_loop() is loop]

    _, result = await agent.a_execute_function({"name": "look_up", "arguments": '{"code": 7, "limit": null}'})
    assert json.loads(result["content"]) == ["7", None, True]
