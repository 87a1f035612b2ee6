"""Shows arguments as their metavars spell them. typer would add braces and Python's type names."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainUsage(TyperCommand):
    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(each.metavar or "" for each in self._arguments()), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(each.metavar, each.help) for each in self._arguments()]
        options = [each.get_help_record(ctx) for each in self.get_params(ctx) if not isinstance(each, TyperArgument)]
        for title, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
