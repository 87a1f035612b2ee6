"""A commander, a coder and a critic in AutoGen 0.2, as the yardstick for loop_speed.py. It needs the old package."""

import sys

from autogen import AssistantAgent, config_list_from_json
from autogen.agentchat.contrib.multimodal_conversable_agent import MultimodalConversableAgent


def model(name):
    return {"config_list": config_list_from_json("OAI_CONFIG_LIST", filter_dict={"model": [name]}), "cache_seed": None}


coder = AssistantAgent("coder", llm_config=model("gpt-4"))
critic = MultimodalConversableAgent(
    "critic", "Name the faults of the figure, or say NO_ISSUES.", llm_config=model("gpt-4o")
)
commander = AssistantAgent(
    "commander",
    llm_config=model("gpt-4"),
    code_execution_config={"work_dir": ".", "use_docker": False},
    is_termination_msg=lambda message: "TERMINATE" in message["content"][-12:],
)
commander.initiate_chat(coder, message=f"{sys.argv[1]} Save it as result.jpg.")
while True:
    commander.send("Here is the figure: <img result.jpg>", critic, request_reply=True)
    if "NO_ISSUES" in (critique := commander.last_message(critic)["content"]):
        break
    commander.send(critique, coder, request_reply=True)
