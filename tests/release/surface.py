"""Everything that a user's program may name, one fact a line. `python -m tests.release.surface` prints it."""

import asyncio
import dataclasses
import enum
import inspect
import typing
from importlib import import_module
from pathlib import Path

import typer
from fastmcp import Client
from pydantic import BaseModel

PACKAGES = ("figloop", "figloop.testing", "figloop.classic")
DOCUMENTED = {
    "figloop.checks.evidence": ["Evidence"],
    "figloop.checks.live": ["shot_of"],
    "figloop.checks.rule": ["Fault", "Rule"],
    "figloop.errors": ["InputError", "ConfigError", "SandboxError", "ModelError", "ImagesRefusedError", "BudgetError"],
    "figloop.records": ["Round", "Review", "Draft", "Source", "Usage", "Stop", "Working", "Noted", "RoundDone"],
}


def python_names():
    homes = {name: import_module(name).__all__ for name in PACKAGES} | DOCUMENTED
    for home, names in homes.items():
        for name in names:
            yield from _described(f"{home}.{name}", getattr(import_module(home), name))
    for name in ("ask", "describe", "review"):
        yield from _members(
            f"figloop.{name}()", inspect.signature(getattr(import_module("figloop"), name)).return_annotation
        )


def _described(name, thing):
    yield name
    if inspect.isclass(thing):
        yield from _members(name, thing)
        if not issubclass(thing, BaseModel | enum.Enum | Exception):
            yield from _parameters(name, thing.__init__)
    elif callable(thing):
        yield from _parameters(name, thing)


def _members(name, kind):
    fields = list(kind.model_fields) if issubclass(kind, BaseModel) else []
    fields += [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    own = [member for base in kind.__mro__ if base.__module__.startswith("figloop") for member in vars(base)]
    for member in dict.fromkeys([*fields, *own]):
        if not member.startswith(("_", "model_config", "model_post_init")):
            yield f"{name}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from _parameters(f"{name}.{member}", method)


def _parameters(name, function):
    """A positional parameter keeps its place, and an optional one stays optional."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters):
        if each.kind is each.VAR_KEYWORD:
            options = typing.get_args(each.annotation) if typing.get_origin(each.annotation) is typing.Unpack else ()
            yield from (f"{name}({option}=) is optional" for kind in options for option in kind.__annotations__)
        elif each.kind is not each.VAR_POSITIONAL and not each.name.startswith("_"):
            yield f"{name}({each.name}=)" + ("" if each.default is each.empty else " is optional")
            if each.kind is not each.KEYWORD_ONLY:
                yield f"{name}({each.name}) is argument {place}"


def command_line(command=None, words="figloop"):
    command = command or typer.main.get_command(import_module("figloop.apps.cli.main").app)
    yield words
    for each in command.params:
        yield from (f"{words} {flag}" for flag in (*each.opts, *each.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_line(inner, f"{words} {name}")


def mcp_tools():
    from figloop.apps.server.app import build_server
    from figloop.tools.maths import maths_server

    async def tools_of(server):
        async with Client(server) as client:
            return await client.list_tools()

    for label, server in {"mcp": build_server(Path.cwd(), {}), "mcp maths": maths_server()}.items():
        for tool in asyncio.run(tools_of(server)):
            schema = tool.input_schema
            yield f"{label} {tool.name}"
            for name in schema.get("properties", ()):
                yield f"{label} {tool.name}({name}=)" + ("" if name in schema.get("required", ()) else " is optional")


def studio_routes():
    from figloop.apps.studio.routes import Routes

    for route in Routes.__new__(Routes).table():
        yield from (f"studio {method} {route.path}" for method in getattr(route, "methods", ["GET"]))


def settings_and_rules():
    from figloop.checks.rules import RULES
    from figloop.configs.model_list import ModelEntry
    from figloop.configs.settings import Settings

    yield from (f"rule {name}" for name in RULES)
    yield from (f"[tool.figloop] {name}" for name in Settings.model_fields)
    yield from (f"OAI_CONFIG_LIST {name}" for name in ModelEntry.model_fields)


def surface():
    return {*python_names(), *command_line(), *mcp_tools(), *studio_routes(), *settings_and_rules()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
