"""AutoGen 0.2's `initiate_chat` style, on figloop's own parts: `import figloop.classic as autogen`."""

from figloop.classic.agents import AssistantAgent, MultimodalConversableAgent, UserProxyAgent
from figloop.classic.conversable import ChatResult, ConversableAgent, register_function
from figloop.classic.figure_creator import FigureCreator
from figloop.classic.group_chat import GroupChat, GroupChatManager
from figloop.classic.reply_functions import Agent
from figloop.configs.model_list import config_list_from_json

__all__ = [
    "Agent",
    "AssistantAgent",
    "ChatResult",
    "ConversableAgent",
    "FigureCreator",
    "GroupChat",
    "GroupChatManager",
    "MultimodalConversableAgent",
    "UserProxyAgent",
    "config_list_from_json",
    "register_function",
]
