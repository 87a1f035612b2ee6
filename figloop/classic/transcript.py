"""The familiar transcript."""

from figloop.classic.messages import Message, text_of
from figloop.group_chats.tags import without_base64
from figloop.text import printable


def say(*lines: str) -> None:
    print(printable(without_base64("\n".join(lines))), flush=True)


def announce(event: str) -> None:
    say(f"\n>>>>>>>> {event}")


def show(message: Message, sender: str, recipient: str) -> None:
    say(f"{sender} (to {recipient}):\n")
    for response in message.get("tool_responses", []):
        show(response, sender, recipient)
    if message.get("role") == "tool":
        if "tool_responses" in message:
            return
        _framed(f"Response from calling tool ({message.get('tool_call_id')})", text_of(message["content"]))
    if message.get("content") is not None and message.get("role") != "tool":
        say(text_of(message["content"]))
    for call in message.get("tool_calls") or []:
        function = call["function"]
        _framed(f"Suggested tool call ({call['id']}): {function['name']}", f"Arguments: \n{function['arguments']}")
    say("\n" + "-" * 80)


def _framed(title: str, body: str) -> None:
    heading = f"***** {title} *****"
    say(heading, body, "*" * len(heading))
