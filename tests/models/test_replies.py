import pytest

from figloop.models.replies import fenced_blocks


@pytest.mark.parametrize(
    "reply",
    [
        "```python\nf()\n```",
        "Here: ```python\nf()\n```",
        "```Python title=x\r\nf()\r\n```",
        "```python\nf()```",
        "```python\nf()\n``` TERMINATE",
        "```python\nf()\n```.\nThat is all.",
        "~~~python\nf()\n~~~",
        "1. Run this:\n   ```python\n   f()\n   ```",
        "<answer>\n```python\nf()\n```\n</answer>",
    ],
)
def test_fenced_code_is_found_as_models_write_it(reply):
    assert fenced_blocks(reply) == [("python", "f()\n")]


def test_code_that_mentions_a_fence_is_left_as_it_is():
    code = 'HELP = """\nBegin with ```python\nand end (so)```\n"""\n'
    assert fenced_blocks(f"Here: ````python\n{code}````\nOr: ```sh\nls\n```") == [("python", code), ("sh", "ls\n")]
