"""Two describers in a group chat, in AutoGen 0.2's style."""

from pathlib import Path

import figloop.classic as autogen

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "demo.png"

llm_config = {"config_list": autogen.config_list_from_json("OAI_CONFIG_LIST")}
poet = autogen.MultimodalConversableAgent("poet", "Describe pictures lyrically.", llm_config=llm_config)
clerk = autogen.MultimodalConversableAgent("clerk", "Describe pictures exactly.", llm_config=llm_config)
user = autogen.UserProxyAgent("user", human_input_mode="NEVER", code_execution_config=False)

chat = autogen.GroupChat([user, poet, clerk], messages=[], max_round=3, speaker_selection_method="round_robin")
user.initiate_chat(autogen.GroupChatManager(chat), message=f"Describe <img {PICTURE}>")
