"""The figure loop, in AutoGen 0.2's style."""

from pathlib import Path

import figloop.classic as autogen

TABLE = Path(__file__).with_name("seattle-weather.csv")

llm_config = {"config_list": autogen.config_list_from_json("OAI_CONFIG_LIST")}
creator = autogen.FigureCreator(name="Figure Creator~", llm_config=llm_config, n_iters=2)
user = autogen.UserProxyAgent("User", human_input_mode="NEVER", max_consecutive_auto_reply=0)

result = user.initiate_chat(creator, message=f'From "{TABLE}", show both temperature high and low.')
print(result.summary)
