from unittest import mock

from tests.classic.scenarios.stage import raises, tool_call

TEMPLATES = {
    "select_speaker_message_template": "Roles: {roles} Of {agentlist}",
    "select_speaker_prompt_template": "Pick from {agentlist}",
    "select_speaker_auto_multiple_template": "One of {agentlist}",
    "select_speaker_auto_none_template": "Any of {agentlist}",
}


def _spoken(stage, agents, llm_config=False, **options):
    chat = stage.autogen.GroupChat(agents, [], **{"max_round": 6} | options)
    agents[0].initiate_chat(stage.autogen.GroupChatManager(chat, llm_config=llm_config), message="go")
    return [message["name"] for message in chat.messages]


def transitions(stage):
    a, b, c, d = agents = [stage.agent(name) for name in "abcd"]
    graphs = [
        ("allowed", {a: [c], c: [b, d], d: [a], b: [a]}),
        ("Disallowed", {a: [b], c: [d, a]}),
        ("allowed", {a: [b]}),
        ("allowed", {a: [c], c: [], d: [a]}),
    ]
    return [
        _spoken(stage, agents, speaker_transitions_type=kind, allowed_or_disallowed_speaker_transitions=graph)
        for kind, graph in graphs
    ]


def graph_helpers(stage):
    graphs, (a, b, c) = stage.module("graph_utils"), [stage.agent(name) for name in "abc"]
    chats = [stage.autogen.GroupChat([a, b], [], allow_repeat_speaker=each) for each in (None, False, [b])]
    return (
        list(graphs.invert_disallowed_to_allowed({a: [b, a]}, [a, b, c]).items()),
        [graphs.has_self_loops(each) for each in ({a: [a]}, {a: [b]})],
        [
            raises(ValueError, graphs.check_graph_validity, each, [a, b])
            for each in ([], {a: b}, {c: []}, {a: ["b"]}, {})
        ],
        [list(chat.allowed_speaker_transitions_dict.items()) for chat in chats],
    )


def settings_that_are_refused(stage):
    a, b = stage.agent("a"), stage.agent("b")
    graph = {"allowed_or_disallowed_speaker_transitions": {a: [b]}}
    slips = [
        graph,
        graph | {"speaker_transitions_type": "allowed", "allow_repeat_speaker": True},
        {"speaker_transitions_type": "maybe"},
        {"allow_repeat_speaker": "yes"},
        {"max_retries_for_selecting_speaker": -1},
        {"role_for_select_speaker_messages": ""},
        {"select_speaker_auto_verbose": None},
        {"select_speaker_transform_messages": "short"},
        {"speaker_selection_method": "loudest"},
        {"speaker_selection_method": lambda *_: stage.agent("stranger")},
        *({name: ""} for name in TEMPLATES),
    ]
    return [raises(ValueError, _spoken, stage, [a, b], **slip) for slip in slips]


def exception_types(stage):
    autogen, errors = stage.autogen, stage.module("exception_utils")
    a, b, twin = stage.agent("a"), stage.agent("b"), stage.agent("a")
    inner = autogen.GroupChatManager(autogen.GroupChat([twin, stage.agent("deep")], []), llm_config=False)
    chat = autogen.GroupChat(
        [a, b, inner], [], allowed_or_disallowed_speaker_transitions={a: [b]}, speaker_transitions_type="allowed"
    )
    return [
        raises(errors.AgentNameConflict, chat.agent_by_name, "a", recursive=True, raise_on_name_conflict=True),
        raises(errors.UndefinedNextAgent, chat.next_agent, a, [twin]),
        raises(errors.NoEligibleSpeaker, chat.select_speaker, b, inner),
        [chat.agent_by_name("deep", recursive) for recursive in (False, True)],
        chat.nested_agents(),
    ]


def the_speaker_templates(stage):
    agents = [stage.agent(name) for name in ("ant", "bee", "cat")]
    config = stage.llm("bee or cat", "nobody", "cat", "?", "?", "?")
    spoken = _spoken(stage, agents, config, max_round=3, role_for_select_speaker_messages="user", **TEMPLATES)
    # figloop writes the speaker's name before their words.
    return spoken, [[messages[0], messages[-1], len(messages)] for messages in stage.sent()]


def overriding_the_choice(stage):
    class Own(stage.autogen.GroupChat):
        def select_speaker_msg(self, agents=None):
            return f"Choose among {len(agents)}."

        def select_speaker_prompt(self, agents=None):
            return "Well?"

    class Fixed(stage.autogen.GroupChat):
        def select_speaker(self, last_speaker, selector):
            return self.agents[-1]

    agents = [stage.agent(name) for name in ("ant", "bee", "cat")]
    chats = [Own(agents, [], 2, allow_repeat_speaker=False), Fixed(agents, [], 3)]
    for chat in chats:
        manager = stage.autogen.GroupChatManager(chat, llm_config=stage.llm())
        stage.replies["m"] = ["bee"] if chat is chats[0] else []
        agents[0].initiate_chat(manager, message="go")
    return [chat.messages for chat in chats], stage.sent()[0][::2], manager.last_speaker


def a_manager_without_a_model(stage):
    agents = [stage.agent(name) for name in "abc"]
    with mock.patch("builtins.input", side_effect=["3", "", "2"]):
        by_hand = _spoken(stage, agents, speaker_selection_method="manual", max_round=4)
    return _spoken(stage, agents), by_hand, _spoken(stage, agents, speaker_selection_method=lambda *_: None)


def introductions(stage):
    a, b = stage.agent("a"), stage.agent("b")
    chat = stage.autogen.GroupChat([a, b], [], max_round=2, send_introductions=True)
    chat.DEFAULT_INTRO_MSG = "Here are:"
    manager = stage.autogen.GroupChatManager(chat, llm_config=False)
    a.initiate_chat(manager, message="go")
    return a.chat_messages[manager], b.chat_messages[manager], chat.messages


def resuming(stage):
    a, b = stage.agent("a"), stage.agent("b")
    chat = stage.autogen.GroupChat([a, b], [], max_round=3, speaker_selection_method="round_robin")
    manager = stage.autogen.GroupChatManager(chat, llm_config=False)
    saved = [{"content": "go", "role": "user"}, {"content": "so", "role": "user", "name": "a"}]
    saved.append({"content": "end TERMINATE", "role": "user", "name": "b"})
    speaker, message = manager.resume(manager.messages_to_string(saved), remove_termination_string="TERMINATE")
    speaker.initiate_chat(manager, message=message, clear_history=False)
    state = [speaker, message, list(chat.messages), list(a.chat_messages[manager])]
    slips = [
        raises(Exception, manager.resume, each) for each in ("{", [], [{"content": "x", "role": "user", "name": "c"}])
    ]
    return state, slips, manager.resume(saved, str.upper)[1], saved


def the_agent_who_can_run_a_call_speaks(stage):
    caller = stage.agent("caller", llm_config=stage.llm(tool_call(("add", {"a": 1}))))
    agents = [
        stage.agent("user"),
        caller,
        stage.agent("idle"),
        stage.agent("runner", function_map={"add": lambda a: a + 1}),
    ]
    chat = stage.autogen.GroupChat(agents, [], max_round=3, speaker_selection_method="round_robin")
    agents[0].initiate_chat(stage.autogen.GroupChatManager(chat, llm_config=False), message="go")
    return chat.messages


def a_person_clears_the_history(stage):
    lengths = []
    for order in ("clear history. Go on", "So, clear history b 1 now", "CLEAR HISTORY 1"):
        a, b, person = stage.agent("a"), stage.agent("b"), stage.agent("person", human_input_mode="ALWAYS")
        chat = stage.autogen.GroupChat(
            [a, b, person], [], 3, speaker_selection_method="round_robin", enable_clear_history=True
        )
        manager = stage.autogen.GroupChatManager(chat, llm_config=False)
        with mock.patch("builtins.input", return_value=order):
            a.initiate_chat(manager, message="go")
        lengths.append([chat.messages[-1], len(chat.messages), *(len(each.chat_messages[manager]) for each in (a, b))])
    return lengths
