"""Builds the MCP server, and runs it over stdio or over HTTP on loopback."""

import hmac
import socket
from pathlib import Path

from fastmcp import FastMCP
from fastmcp.server.auth import AccessToken, TokenVerifier

from figloop.apps.server.figure_tools import FigureTools
from figloop.configs.settings import load_settings
from figloop.creators.options import Options
from figloop.errors import InputError
from figloop.tools.canvas.server import add_canvas_tools
from figloop.tools.mcp_server import expose, new_server

_INSTRUCTIONS = """\
figloop renders and measures figures; you are the coder and the critic. For a plot: inspect_table, write a matplotlib \
script, render_script, look at the picture, mend what you see and what was measured, then save_figure. Invent neither \
data nor units. For a drawing or diagram: create_svg, add_diagram or shapes, \
inspect_progress, then save_figure."""


def build_server(root: Path | None, options: Options) -> FastMCP:
    if root is not None and not root.is_dir():
        raise InputError(f"--root {root} is not a folder. Check the path.")
    server, tools = new_server("figloop", _INSTRUCTIONS), FigureTools(root, options)
    tools.canvas_tools = add_canvas_tools(server, tools.limits, load_settings(root or Path()), tools.keep)
    for tool in (
        tools.inspect_table,
        tools.render_script,
        tools.check_figure,
        tools.save_figure,
        tools.plot,
        tools.improve,
    ):
        expose(server, tool)
    return server


class _OneToken(TokenVerifier):
    def __init__(self, token: str) -> None:
        super().__init__()
        self._token = token

    async def verify_token(self, token: str) -> AccessToken | None:
        is_right = hmac.compare_digest(token.encode(), self._token.encode())
        return AccessToken(token=token, client_id="local", scopes=[]) if is_right else None


async def serve_http(server: FastMCP, listener: socket.socket, token: str) -> None:
    server.auth = _OneToken(token)
    await server.run_http_async(
        show_banner=False,  # It would look for updates over the network.
        host="127.0.0.1",
        port=listener.getsockname()[1],
        sockets=[listener],
        host_origin_protection=True,
        log_level="critical",
    )
