"""Tokens and dollars by model, in the shape of 0.2's usage summaries."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from figloop.classic.messages import transcript
from figloop.records import Usage

Summary = dict[str, Any]
_HEADINGS = {"actual": "Usage summary excluding cached usage:", "total": "Usage summary including cached usage:"}


def token_counts(used: Usage) -> dict[str, int]:
    return {
        "prompt_tokens": used.prompt_tokens,
        "completion_tokens": used.completion_tokens,
        "total_tokens": used.tokens,
    }


def summary_of(ledgers: Iterable[Mapping[str, Usage]]) -> Summary | None:
    entries = [entry for ledger in ledgers for entry in ledger.items()]
    summaries = [{model: {"cost": used.dollars, **token_counts(used)}} for model, used in entries]
    return _added(summaries) if summaries else None


def _added(summaries: Iterable[Summary | None]) -> Summary:
    models: dict[str, Counter[str]] = {}
    for model, counts in (item for summary in summaries for item in (summary or {}).items()):
        if model != "total_cost":
            models.setdefault(model, Counter()).update(counts)
    total_cost = sum(counts["cost"] for counts in models.values())
    return {"total_cost": total_cost} | {model: dict(counts) for model, counts in models.items()}


def gather_usage_summary(agents: Iterable[Any]) -> dict[str, Summary]:
    clients = [agent.client for agent in agents if getattr(agent, "client", None)]
    return {
        "usage_including_cached_inference": _added(client.total_usage_summary for client in clients),
        "usage_excluding_cached_inference": _added(client.actual_usage_summary for client in clients),
    }


def show(summaries: Mapping[str, Summary | None], mode: str | Sequence[str]) -> None:
    kinds = [mode] if isinstance(mode, str) else mode
    if mode == "both":
        kinds = list(_HEADINGS)
    if not kinds or set(kinds) - _HEADINGS.keys():
        raise ValueError(f"mode {mode!r} must be 'actual', 'total', or a list of both.")
    for kind in kinds:
        summary = _added([summaries[kind]])
        transcript.say(_HEADINGS[kind], f"Total cost: {round(summary.pop('total_cost'), 5)}")
        for model, counts in summary.items():
            shown = counts | {"cost": round(counts["cost"], 5) if counts["cost"] else "not known"}
            transcript.say(f"* Model '{model}': {', '.join(f'{name}: {value}' for name, value in shown.items())}")
