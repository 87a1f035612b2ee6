"""Shows arguments as their metavars spell them. typer would add braces and Python's type names."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainUsage(TyperCommand):
    def _arguments(self) -> list[TyperArgument]:
        return [parameter for parameter in self.params if isinstance(parameter, TyperArgument)]

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(argument.metavar or "" for argument in self._arguments()), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(argument.metavar, argument.help) for argument in self._arguments()]
        options = [
            option.get_help_record(ctx) for option in self.get_params(ctx) if not isinstance(option, TyperArgument)
        ]
        for title, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
