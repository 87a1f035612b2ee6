import asyncio
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel

from tests.classic.scenarios.stage import contents, raises, tool_call


class Money(BaseModel):
    amount: float


def convert(money: Annotated[Money, "What there is"], to: Literal["EUR", "USD"] = "EUR", fee=0) -> Money:
    return Money(amount=money.amount * 2)


def doubled(n: int) -> int:
    """Twice as much."""
    return 2 * n


def registered_tools(stage):
    caller = stage.agent(
        "caller", llm_config=stage.llm(tool_call(("swap", {"money": {"amount": 2}}), ("no", {})), "ok")
    )
    runner = stage.agent("runner")
    stage.autogen.agentchat.register_function(
        convert, caller=caller, executor=runner, name="swap", description="Swaps."
    )
    listed = list(caller.llm_config["tools"])
    history = runner.initiate_chat(caller, message="go", max_turns=2).chat_history
    facts = [runner.can_execute_function(["swap"]), runner.function_map["swap"]._origin is convert]
    caller.update_tool_signature("swap", is_remove=True)
    runner.register_function({"swap": None})
    slips = [
        raises(AssertionError, runner.register_for_llm(description="x"), doubled),
        raises(TypeError, caller.register_for_llm(description="x"), lambda bare: 1),
        raises(ValueError, caller.register_for_llm(description="x", api_style="soap"), doubled),
    ]
    return (
        listed,
        stage.requests[0].body["tools"][0]["function"]["name"],
        history,
        facts,
        slips,
        list(caller.llm_config),
        runner.function_map,
    )


def the_older_style_of_function_calls(stage):
    caller, runner = (
        stage.agent("caller", llm_config=stage.llm()),
        stage.agent("runner", function_map={"twice": doubled}),
    )
    caller.register_for_llm(name="twice", description="Doubles.", api_style="function")(doubled)
    call = {"name": "twice", "arguments": '{"n": 4}'}
    caller.send({"role": "assistant", "function_call": call}, runner, request_reply=True)
    return caller.llm_config["functions"], caller.chat_messages[runner], runner.execute_function(call | {"name": "x"})


async def async_tools_run_side_by_side(stage):
    barrier = asyncio.Barrier(2)

    async def meet(who: str) -> str:
        await asyncio.wait_for(barrier.wait(), 20)
        return who

    caller = stage.agent(
        "caller", llm_config=stage.llm(tool_call(("meet", {"who": "a"}), ("meet", {"who": "b"})), "ok")
    )
    runner = stage.agent("runner")
    stage.autogen.register_function(meet, caller=caller, executor=runner, description="Meets.")
    return contents(await runner.a_initiate_chat(caller, message="go", max_turns=2))


def a_cache_and_the_usage(stage):
    agent, user = stage.agent("agent", llm_config=stage.llm("first", "second")), stage.agent("user")
    with stage.autogen.Cache.disk(cache_seed=7, cache_path_root="kept") as cache:
        results = [user.initiate_chat(agent, message="go", max_turns=1, cache=cache).summary for _ in range(2)]
        cache.set("own", {"a": [1]})
        own = [cache.get("own"), cache.get("other", 5)]
    last = user.initiate_chat(agent, message="go", max_turns=1)
    usage = [agent.get_actual_usage(), agent.get_total_usage(), stage.autogen.gather_usage_summary([agent, user])]
    agent.reset()
    return results, own, last.summary, _rounded([last.cost, usage]), agent.get_total_usage(), Path("kept/7").is_dir()


def a_cache_serves_a_whole_group(stage):
    agents = [stage.agent("a"), stage.agent("b", llm_config=stage.llm("once"))]
    chat = stage.autogen.GroupChat(agents, [], 2, speaker_selection_method="round_robin")
    manager, cache = stage.autogen.GroupChatManager(chat), stage.module("cache.in_memory_cache").InMemoryCache()
    return [contents(agents[0].initiate_chat(manager, message="go", cache=cache)) for _ in range(2)], agents[
        1
    ].client_cache


def the_client_alone(stage):
    client = stage.autogen.OpenAIWrapper(config_list=stage.llm("hi")["config_list"])
    before = client.total_usage_summary
    reply = client.create(messages=[{"role": "user", "content": "x"}], cache_seed=None, stop=["."], max_tokens=5)
    seen = [reply.choices[0].message.content, client.extract_text_or_completion_object(reply), reply.usage.total_tokens]
    client.print_usage_summary(mode="actual")
    return before, seen, _rounded([reply.cost, client.actual_usage_summary]), stage.requests[0].body | {"stream": False}


def _rounded(value):
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    return list(map(_rounded, value)) if isinstance(value, list) else round(value, 6)


def the_local_executor(stage):
    coding = stage.module("coding")
    executor = coding.LocalCommandLineCodeExecutor(timeout=30, work_dir="work", functions=[doubled])
    runner = stage.agent("runner", code_execution_config={"executor": executor})
    blocks = {
        "python": "from functions import doubled; print(doubled(21))",
        "sh": "# filename: go.sh\necho hi; exit 3",
        "html": "<!-- filename: a.html -->\n<p>",
        "ruby": "puts 1",
        "py": "# filename: ../out.py\npass",
    }
    replies = [
        runner.generate_reply([{"role": "user", "content": f"```{k}\n{code}\n```"}]) for k, code in blocks.items()
    ]
    both = executor.execute_code_blocks([coding.CodeBlock(code=f"print({n})", language="Python") for n in (1, 2)])
    slow = coding.LocalCommandLineCodeExecutor(1, work_dir="work").execute_code_blocks(
        [coding.CodeBlock(code="sleep 9", language="sh")]
    )
    return (
        [reply.replace(str(Path("work").resolve()), "WORK") for reply in replies],
        [both.exit_code, both.output, Path(both.code_file).name, slow.exit_code, slow.output],
        [Path("work", name).read_text() for name in ("go.sh", "a.html")],
        executor.format_functions_for_prompt("$module_name: $functions"),
        runner.code_executor is executor,
        raises(ValueError, executor.execute_code_blocks, [coding.CodeBlock(code="rm -rf nothing", language="sh")]),
        raises(ValueError, stage.agent, "both", code_execution_config={"executor": executor, "work_dir": "x"}),
        raises(ValueError, stage.agent, "unknown", code_execution_config={"executor": "abacus"}),
    )


def an_executor_of_ones_own(stage):
    coding = stage.module("coding")

    class Counting:
        code_extractor = coding.MarkdownCodeExtractor()

        def execute_code_blocks(self, code_blocks):
            return coding.CodeResult(exit_code=0, output=str([(each.language, each.code) for each in code_blocks]))

        def restart(self):
            pass

    runner = stage.agent("runner", code_execution_config={"executor": Counting()})
    return [
        runner.generate_reply([{"role": "user", "content": each}]) for each in ("```\nx = 1\n```\n```\n? ?\n```", "no")
    ]


def code_helpers(stage):
    utils = stage.module("code_utils")
    runner = stage.agent("runner", code_execution_config={"work_dir": "work", "use_docker": False})
    return (
        [utils.extract_code(each) for each in ("a\n```python\nx\ny\n```\nb\n``` sh\nls\n```", "words")],
        utils.extract_code("Run `ls` and\n```python\nx\n```", detect_single_line_code=True),
        [utils.infer_lang(each) for each in ("pip install x", "x = 1", "? ?")],
        runner.execute_code_blocks([("sh", "echo a"), ("", "print(1)"), ("lisp", "()"), ("sh", "echo b")]),
        utils.execute_code("print(2)", filename="b.py", work_dir="work", use_docker=False),
        utils.execute_code(filename="b.py", work_dir="work", use_docker=False),
    )


def model_lists(stage):
    utils = stage.module("oai.openai_utils")
    entries = [{"model": "a", "tags": ["x"]}, {"model": "b", "tags": ["x", "y"]}, {"model": "c"}]
    Path("keys.env").write_text("OWN_KEY=abc\n")
    named = {"a": {"api_key_env_var": "OWN_KEY", "api_version": "1"}, "b": "OWN_KEY", "c": "UNSET_KEY"}
    return (
        [
            utils.filter_config(entries, each, no)
            for each in ({"tags": ["y"]}, {"model": ["a", "c"]}, {})
            for no in (False, True)
        ],
        utils.get_config_list(["k", " "], ["http://a", "http://b"], api_type="azure"),
        stage.autogen.config_list_from_dotenv("keys.env", named, {"model": ["a", "b", "c"]}),
    )
