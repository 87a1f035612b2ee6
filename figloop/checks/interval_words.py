"""What a figure calls its error bars and bands, held against what they are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from figloop.accounts.account import Account
from figloop.accounts.models.bands import normal_level
from figloop.accounts.models.model import Interval
from figloop.accounts.printed.notation import without_mathtext
from figloop.checks.evidence import Evidence
from figloop.checks.figure_words import words_about
from figloop.render.panel_names import panel_letter
from figloop.render.series import has_label

_LEVEL = r"(?:(?P<size>\d\d(?:\.\d+)?)\s*\\?%[\s-]*(?:[a-z-]+ ){0,2})?"
_MULTIPLE = r"(?:(?<![\w.])(?P<size>[123]|1\.96|two)\s*[×x*]?\s*)?"
_NAMES = {
    "SEM": _MULTIPLE + r"(?:(?<![a-z])s\.?e\.?m\b|(?-i:(?<![A-Za-z])SE\b)|\bs\.e\.|standard errors?|std\.? ?err)",
    "SD": _MULTIPLE + r"(?:(?<![a-z])s\.?d\b|standard deviations?|\bst(?:d|dev)\b(?!\.? ?err)|σ)",
    "CI": _LEVEL + r"(?:(?-i:\bCIs?\b)|confidence(?: (?:interval|band|limit)s?)?)",
    "PI": _LEVEL + r"(?:(?-i:(?<=%)PI|(?<=% )PI)\b|predict(?:ion|ive) (?:interval|band|limit))",
    "percentiles": r"\biqr\b|quartile|percentile",
    "range": r"\bmin\w*\s*(?:–|-|to|and)\s*max|\brange\b",
}
_SPREADS = {"SEM": Interval("SEM", 1), "SD": Interval("SD", 1), "CI": Interval("CI", 95)}
_A_VALUE = re.compile(r"(?<![nN])(?<![nN] )[=:]\s*[-−]?\d*\.\d|\d\s*±\s*\d|\d\s*(?:–|-|to)\s*[-−]?\d*\.\d")
_WITH_ITS_ENDS = re.compile(rf"(?i){_NAMES['CI']}[\s:=,(\[]*[-−]?[\d.]+%?\s*(?:[-–,]|to)\s*[-−]?\.?\d")
"""An interval whose ends are printed is not the one that is drawn."""
_OF_A_BAND = re.compile(r"(?i)±|band|shad")
_SAME_LEVEL = 0.6
"""Two standard errors are 95.4%, and pass for 95%."""


class Named(NamedTuple):
    kind: str
    size: float | None
    words: str


def intervals_named(words: str) -> list[Named]:
    found = []
    for kind, pattern in _NAMES.items():
        for match in re.finditer(pattern, without_mathtext(words), re.IGNORECASE):
            size = match.groupdict().get("size")
            found.append(Named(kind, float(size.lower().replace("two", "2")) if size else None, match[0].strip()))
    return found


def misnamed_interval(evidence: Evidence, account: Account) -> tuple[str, str] | None:
    """What its error bars or band are called, and what they are."""
    if not (account.spreads or account.intervals):
        return None
    named = _named_by_its_key(account) or _named_around(evidence, account)
    if not named or any(_is_true_of(account, name) for name in named):
        return None
    true = next(iter(_intervals_of(account)), None)
    if true is None:
        return named[0].words, "the range"
    if true.coverage and named[0].kind == "CI":
        return named[0].words, f"{true}, which for so few rows cover {true.coverage:.0f}% (use Student's t)"
    return named[0].words, f"{'the ' * true.has_a_level}{true}"


def _named_by_its_key(account: Account) -> list[Named]:
    """In the label of the band itself, or of its series."""
    labels = [mark.label for mark in account.drawn.marks_of_ends if has_label(mark)]
    return _named_for(account, "\n".join(labels)) or _named_for(account, account.drawn.name)


def _named_around(evidence: Evidence, account: Account) -> list[Named]:
    """Less those that may be about something else, as where bars of the SD have a fit with a band."""
    scene, panel = evidence.scene, account.drawn.panel
    twins = {index for index, own in enumerate(scene.panels) if own.group == scene.panels[panel].group}
    elsewhere = [
        text.content
        for text in scene.texts
        if text.legend is not None and scene.legends[text.legend].panel not in (*twins, None)
    ]
    of_the_figure = [text.content for text in scene.texts if text.role in ("suptitle", "caption")]
    of_the_figure.append(scene.caption.get("", ""))
    others = {line for words in (*elsewhere, *of_the_figure) for line in words.splitlines()}
    of_the_panel = [line for line in words_about(evidence, account).splitlines() if line not in others]
    of_the_panel += [scene.caption.get(letter, "") for letter in {panel_letter(scene, panel)} - {""}]
    unlike = [own for own in evidence.accounts if _has_another_kind_of_interval(own, account)]
    found = []
    for words, beside in ((of_the_panel, [own for own in unlike if own.drawn.panel in twins]), (of_the_figure, unlike)):
        named = _named_for(account, "\n".join(words))
        found += [
            name
            for name in named
            if _is_true_of(account, name) or not any(_may_be_true_of(own, name) for own in beside)
        ]
    return found


def _has_another_kind_of_interval(other: Account, account: Account) -> bool:
    kinds = [(own.drawn.shape, own.model and (own.model.kind, own.model.part)) for own in (other, account)]
    return (other.drawn.ends is not None or bool(other.intervals)) and kinds[0] != kinds[1]


def _named_for(account: Account, words: str) -> list[Named]:
    words = without_mathtext(words)
    if account.model is None or account.model.kind in ("effect", "limit"):
        named = intervals_named(_WITH_ITS_ENDS.sub(" ", words))
        return [name for name in named if name.kind != "range" or (len(named) == 1 and "±" in words)]
    # Beside a curve, a slope or a median often has an interval of its own, and an axis may be in units of the SD.
    lines = [line for line in re.split(r"[\n;]|\. (?=[A-Z])", words) if not _A_VALUE.search(line)]
    return [
        name
        for line in lines
        for name in intervals_named(line)
        if name.kind in ("CI", "PI") or (name.kind in ("SEM", "SD") and _OF_A_BAND.search(line))
    ]


def _intervals_of(account: Account) -> Sequence[Interval]:
    return account.intervals or [_SPREADS[name] for name in sorted(account.spreads) if name in _SPREADS]


def _may_be_true_of(account: Account, name: Named) -> bool:
    return not (account.spreads or account.intervals) or _is_true_of(account, name)


def _is_true_of(account: Account, name: Named) -> bool:
    return (name.kind == "range" and "range" in account.spreads) or any(
        _may_be_called(interval, name) for interval in _intervals_of(account)
    )


def _may_be_called(interval: Interval, name: Named) -> bool:
    """So many standard errors are a confidence interval, and so many deviations a prediction interval."""
    if interval.kind == name.kind:
        usual = interval.size if interval.has_a_level else 1
        return (name.size or usual) == interval.size
    if name.kind == "range":
        return interval.kind == "percentiles"
    if (interval.kind, name.kind) == ("percentiles", "PI"):
        return name.size in (None, interval.size)
    if (interval.kind, name.kind) in (("SEM", "CI"), ("SD", "PI")):
        return abs((interval.coverage or normal_level(interval.size)) - (name.size or 95)) < _SAME_LEVEL
    if (interval.kind, name.kind) in (("CI", "SEM"), ("PI", "SD")):
        return abs(normal_level(name.size or 1) - interval.size) < _SAME_LEVEL
    return False
