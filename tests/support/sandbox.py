"""Running a script in the sandbox."""

from figloop.render.capture import capture
from figloop.sandbox.policy import Policy
from tests.support.scripts import lines

DRAW = """
    import matplotlib.pyplot as plt
    plt.plot([1, 3, 2])
"""


async def run_script(*parts, **policy):
    return await capture(lines(DRAW, *parts), Policy(**policy))
