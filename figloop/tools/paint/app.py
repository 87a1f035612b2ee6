"""The paint tools. They drive a page of figloop's own with the mouse and keyboard, through Playwright."""

import os
import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from importlib.util import find_spec
from typing import Annotated, Any

from pydantic import Field

from figloop.errors import InputError
from figloop.text import one_line
from figloop.tools.toolbox import Tool

_WIDTH, _HEIGHT = 800, 600
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_HOW_TO_ENABLE = (
    "To enable the display, run: pip install 'figloop[browser]', and install Chromium or set FIGLOOP_BROWSER."
)

X = Annotated[int, Field(ge=0, lt=_WIDTH)]
Y = Annotated[int, Field(ge=0, lt=_HEIGHT)]


class _PageServer(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write((files(__package__) / "page.html").read_bytes())

    def log_message(self, *_: Any) -> None:
        """Requests are of no interest."""


class PaintApp:
    def __init__(self, keep: Callable[[bytes], None], note: Callable[[str], None]) -> None:
        """`keep` is given a screenshot after each stroke."""
        self._keep, self._note = keep, note
        self._open = AsyncExitStack()
        self._page: Any = None

    @property
    def tools(self) -> list[Tool]:
        methods = (
            self.open_paint_app_in_browser,
            self.create_rectangle_in_paint_app,
            self.write_inside_rectangle_in_paint_app,
            self.close_paint_app,
        )
        return [Tool(method) for method in methods]

    async def open_paint_app_in_browser(self) -> str:
        """Display tool: open the paint app, 800 x 600."""
        await self.close_paint_app()
        try:
            self._page = await self._launch()
        except Exception as error:
            await self.close_paint_app()
            self._note(f"The paint app could not open ({one_line(str(error), 120)}). {_HOW_TO_ENABLE}")
            raise InputError("There is no display here. Skip the display, and complete.") from None
        return "The paint app is open."

    async def _launch(self) -> Any:
        if not find_spec("playwright"):
            raise InputError("Playwright is not installed")
        from playwright.async_api import async_playwright

        server = self._open.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _PageServer))
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self._open.callback(server.shutdown)
        playwright = await self._open.enter_async_context(async_playwright())
        has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        program = os.environ.get("FIGLOOP_BROWSER") or next(filter(None, map(shutil.which, _BROWSERS)), None)
        browser = await playwright.chromium.launch(executable_path=program, headless=not has_display)
        self._open.push_async_callback(browser.close)
        page = await browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT + 60})
        await page.goto(f"http://127.0.0.1:{server.server_port}/")
        return page

    async def create_rectangle_in_paint_app(
        self, upperLeftX: X = 150, upperLeftY: Y = 300, bottomRightX: X = 400, bottomRightY: Y = 500
    ) -> str:
        """Display tool: draw a rectangle, by default from 150,300 to 400,500."""
        await self._drag("Rectangle", upperLeftX, upperLeftY, bottomRightX, bottomRightY)
        return f"Drew a rectangle from {upperLeftX},{upperLeftY} to {bottomRightX},{bottomRightY}."

    async def write_inside_rectangle_in_paint_app(
        self,
        upperLeftX: X,
        upperLeftY: Y,
        bottomRightX: X,
        bottomRightY: Y,
        value: Annotated[str, Field(max_length=500)],
    ) -> str:
        """Display tool: write a value so that it fits inside a rectangle."""
        await self._opened().get_by_label("Words").fill(" ".join(value.split()))
        await self._drag("Text", upperLeftX, upperLeftY, bottomRightX, bottomRightY)
        return "Wrote the value."

    async def close_paint_app(self) -> str:
        """Display tool: close the paint app."""
        self._page = None
        with suppress(Exception):  # The user may have closed the window already.
            await self._open.aclose()
        return "The paint app is closed."

    def _opened(self) -> Any:
        if self._page is None:
            raise InputError("The paint app is not open. Call open_paint_app_in_browser first.")
        return self._page

    async def _drag(self, tool: str, left: int, top: int, right: int, bottom: int) -> None:
        page = self._opened()
        if right - left < 5 or bottom - top < 5:
            raise InputError("The bottom right corner must lie right of and below the upper left one.")
        await page.get_by_role("radio", name=tool).check()
        await page.mouse.move(left, top)
        await page.mouse.down()
        await page.mouse.move(right, bottom, steps=5)
        await page.mouse.up()
        self._keep(await page.screenshot())
