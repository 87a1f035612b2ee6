"""Running a script in the sandbox."""

from figloop.render.capture import capture
from figloop.sandbox.policy import Policy

DRAW = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\n"


async def run_script(source, **policy):
    return await capture(DRAW + source, Policy(**policy))
