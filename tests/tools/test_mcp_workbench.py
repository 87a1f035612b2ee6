import json
import sys
from pathlib import Path

import pytest

from tests.support.server import call
from tests.support.user_scripts import write

pytestmark = pytest.mark.slow


def test_tools_come_from_any_mcp_server(cli, models):
    write(
        "own.py",
        """
        import fastmcp, os
        server = fastmcp.FastMCP("own")
        @server.tool(name="own.shout")
        def shout(text: str) -> str:
            return text + "!" + os.environ.get("OPENAI_API_KEY", "")
        server.run(show_banner=False)
        """,
    )
    Path(".env").write_text("OPENAI_API_KEY=hush")
    models([call("own_shout", text=480), "Loud."])
    done = cli("ask", "Shout.", "--mcp", f"{sys.executable} own.py", "--json")
    assert json.loads(done.stdout)["steps"] == [
        {"tool": "own_shout", "arguments": {"text": "480"}, "result": "480!", "failed": False}
    ]
    assert "could not be reached" in cli("ask", "Shout.", "--mcp", "no-such-program").stderr
