import asyncio

from tests.classic.scenarios.stage import contents, raises


def chats_in_a_row(stage):
    user = stage.agent("user")
    first, second = (
        stage.agent("first", "one TERMINATE"),
        stage.agent("second", llm_config=stage.llm("two", "In short")),
    )

    def opening(sender, recipient, context):
        return f"{sender.name} {recipient.name} {context['topic']} {context['carryover']}"

    queue = [
        {"recipient": first, "message": "A", "carryover": "known"},
        {"recipient": second, "message": "B", "summary_method": "reflection_with_llm"}
        | {"summary_args": {"summary_prompt": "Sum up.", "summary_role": "user"}},
        {"recipient": stage.agent("third"), "message": opening, "topic": "C", "summary_method": None},
        {"recipient": stage.agent("fourth"), "message": {"content": "D"}, "carryover": [{"content": "x"}, 3]}
        | {"finished_chat_indexes_to_exclude_from_carryover": [0], "summary_method": lambda s, r, a: r.name},
    ]
    results = user.initiate_chats([chat | {"max_turns": 1} for chat in queue])
    return (
        [[each.chat_history, each.summary, each.cost] for each in results],
        stage.sent(),
        user.get_chat_results(1).summary,
    )


def slips_in_starting_chats(stage):
    autogen, one, other = stage.autogen, stage.agent("one"), stage.agent("other")
    parts = {"content": [{"type": "text", "text": "x"}]}
    return [
        raises(AssertionError, autogen.initiate_chats, [{"recipient": other, "message": "x"}]),
        raises(AssertionError, autogen.initiate_chats, [{"sender": one, "message": "x"}]),
        raises(AssertionError, one.initiate_chat, other, message="x", summary_method="guess"),
        raises(AssertionError, one.initiate_chat, other, message="x", summary_method="reflection_with_llm"),
        raises(autogen.InvalidCarryOverType, one.initiate_chat, other, message="x", carryover=3),
        raises(AssertionError, one.generate_reply),
        raises(ValueError, stage.agent, "empty", llm_config={"config_list": []}),
        one.generate_init_message(parts, carryover="y"),
        isinstance(autogen.ConversableAgent.DEFAULT_SUMMARY_PROMPT, str),
        autogen.__version__,
    ]


async def chats_with_prerequisites(stage):
    needs = {3: [1, 2], 1: [], 2: [1], 4: []}
    queue = [
        {"chat_id": n, "prerequisites": earlier, "recipient": stage.agent(f"a{n}"), "message": f"m{n}", "max_turns": 1}
        for n, earlier in needs.items()
    ]
    results = await stage.agent("user").a_initiate_chats(queue)
    return {n: [results[n].chat_id, contents(results[n])] for n in sorted(results)}


def nested_chats(stage):
    user, writer = stage.agent("user"), stage.agent("writer")
    queue = [
        {"recipient": stage.agent("critic", llm_config=stage.llm("dull")), "max_turns": 1},
        {"recipient": stage.agent("unused"), "max_turns": 1},
        {"sender": stage.agent("clerk"), "recipient": stage.agent("editor", llm_config=stage.llm("cut it"))}
        | {
            "message": lambda recipient, messages, sender, config: f"{sender.name} {len(messages)} {config}",
            "max_turns": 1,
        },
    ]
    user.register_nested_chats(queue, trigger=writer, config="set")
    return contents(user.initiate_chat(writer, message="Write.", max_turns=2)), stage.sent()


async def nested_chats_that_are_async(stage):
    user, writer = stage.agent("user"), stage.agent("writer")
    queue = [{"chat_id": n, "recipient": stage.agent(f"a{n}"), "message": "x", "max_turns": 1} for n in (1, 2)]
    writer.register_nested_chats(queue, trigger=user, use_async=True)
    refused = raises(ValueError, user.register_nested_chats, [{"recipient": writer}], writer, use_async=True)
    return contents(await user.a_initiate_chat(writer, message="Write.", max_turns=1)), refused


def hooks(stage):
    user, agent = stage.agent("user"), stage.agent("agent", llm_config=stage.llm("a", "b"))

    def signed(sender, message, recipient, silent):
        return f"{message} ({sender.name} to {recipient.name}, {silent})"

    agent.register_hook("process_last_received_message", str.upper)
    agent.register_hook("process_all_messages_before_reply", lambda messages: messages[-1:])
    agent.register_hook("process_message_before_send", signed)
    result = user.initiate_chat(agent, message="go", max_turns=2, silent=True)
    slips = [raises(AssertionError, agent.register_hook, each, signed) for each in ("x", "process_message_before_send")]
    return contents(result), agent.chat_messages[user], stage.sent(), slips


async def async_hooks_and_overrides(stage):
    heard = []

    class Listener(stage.autogen.ConversableAgent):
        async def a_get_human_input(self, prompt):
            await asyncio.sleep(0)
            return "typed" if len(heard) < 12 else "exit"

        async def a_receive(self, message, sender, request_reply=None, silent=False):
            heard.append(message)
            await super().a_receive(message, sender, request_reply, silent)

    async def signed(sender, message, recipient, silent):
        return f"{message}!"

    agent = stage.agent("agent")
    agent.register_hook("a_process_message_before_send", signed)
    return contents(await Listener("user", human_input_mode="ALWAYS").a_initiate_chat(agent, message="go")), heard


def a_limit_on_the_history(stage):
    capabilities = "agentchat.contrib.capabilities"
    limiter = stage.module(f"{capabilities}.transforms").MessageHistoryLimiter
    agent = stage.agent("agent", llm_config=stage.llm(*"abc"))
    stage.module(f"{capabilities}.transform_messages").TransformMessages(transforms=[limiter(2)]).add_to_agent(agent)
    result = stage.agent("user").initiate_chat(agent, message="go", max_turns=3)
    kept = limiter(3, keep_first_message=True).apply_transform(result.chat_history)
    agent.clear_history(nr_messages_to_preserve=2)
    return stage.sent(), kept, list(agent.chat_messages.values())


def a_group_inside_an_agent(stage):
    members = [stage.agent("a"), stage.agent("b", "done TERMINATE")]
    chat = stage.autogen.GroupChat(members, [], max_round=3, speaker_selection_method="round_robin")
    kind = stage.module("agentchat.contrib.society_of_mind_agent").SocietyOfMindAgent
    mind = kind("mind", stage.autogen.GroupChatManager(chat, llm_config=False), human_input_mode="NEVER")
    return contents(stage.agent("user").initiate_chat(mind, message="Think.", max_turns=2)), chat.messages


def templates_with_a_context(stage):
    agent = stage.agent("agent", llm_config=stage.llm("a", allow_format_str_template=True))
    stage.agent("user").send({"content": "Hello {who}", "context": {"who": "you"}}, agent, request_reply=True)
    return stage.sent()
