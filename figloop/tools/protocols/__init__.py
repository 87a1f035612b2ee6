"""How tool calls are written in a conversation: natively, as ReAct text, or one line a turn."""
