"""A conversation about two pictures, in AutoGen 0.2's style."""

from pathlib import Path

import figloop.classic as autogen

PICTURES = Path(__file__).parents[1] / "docs" / "images" / "rules"

llm_config = {"config_list": autogen.config_list_from_json("OAI_CONFIG_LIST"), "max_tokens": 300}
explainer = autogen.MultimodalConversableAgent("chart-explainer", llm_config=llm_config)
user = autogen.UserProxyAgent("user", human_input_mode="NEVER", max_consecutive_auto_reply=0)

user.initiate_chat(explainer, message=f"What does this suggest? <img {PICTURES / 'truncated-bars-before.png'}>")
user.send(f"And this one? <img {PICTURES / 'truncated-bars-after.png'}> Which is fairer?", explainer)
