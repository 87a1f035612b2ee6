"""Question answering: the ReAct agent, and plan, critique, replan."""
