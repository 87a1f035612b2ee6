"""The one parser that knows the word NO_ISSUES. When in doubt it does not approve."""

import re

from figloop.models.replies import without_thinking
from figloop.records import Verdict

APPROVAL = "NO_ISSUES"

_LEAD = (
    r"(?:(?:my |the |final |overall )*(?:verdict|answer|result|conclusion|status|assessment|review)(?: is)?"
    r"|so|therefore|overall|i (?:see|find|found)|there are)"
)
_STANDS_ALONE = re.compile(rf"(?i:{_LEAD}\W*)?{APPROVAL}(?i: found| detected| remain)?")
_LIST_ITEM = re.compile(r"\s*(?:[-*•+]|\(?\d+[.)])\s")
_FAULT_WORDS = (
    r"overlap|clip|cut off|truncat|missing|unread|illegib|hard to|difficult|too |wrong|incorrect|mislead|mislabel|"
    r"unclear|clutter|crowd|obscur|hid(?:e|den|ing)|cover|collid|collision|issue|problem|fault|error|flaw|fix|tiny|"
    r"faint|lack|absent|confus|invent|defect|concern|chang|poor|bad|broken|blurr|swap|revers|unlabel|invisible|improv"
)
_DENIED = re.compile(
    rf"\b(?:no|not|nothing|none|never|without|free (?:of|from)|\w+n['’]t)\b(?:(?!\bbut\b)[^,;:]){{0,45}}"
    rf"\b(?:{_FAULT_WORDS})\w*(?:,? (?:or|nor) \w+(?: \w+)?)*"
    r"|\b(?:issue|problem|overlap|fault)s? (?:\w+ ){0,3}(?:fixed|resolved|gone)"
    r"|\bnon-?overlap\w*|\bfixed\b",
    re.IGNORECASE,
)
_COMPLAINS = re.compile(
    rf"\b(?:{_FAULT_WORDS})|\b(?:but|however|although|though|except|unless|until|otherwise|if|once|after|when|should|"
    r"must|needs?|would|could|cannot|unable|not|no|\w+n['’]t|instead|only|consider|suggest|recommend|please|almost|"
    r"nearly|say|reply)\b|^(?:add|move|remove|rotate|make|use|increase|reduce|label|set|put|enlarge|sort|replace|widen)\b",
    re.IGNORECASE,
)
_PRAISES = re.compile(
    r"\b(?:clear|readable|legible|good|correct|appropriate|accurate|fine|ok|well|present|answers|matches|distinct|"
    r"distinguish|easy|informative|sensible|suitable|clean|yes|fixed|resolved)|[✓✔✅]",
    re.IGNORECASE,
)


def read_verdict(reply: str, *, whole: bool = True, request: str = "") -> tuple[Verdict, str]:
    """The verdict, and the critique without any thinking. A reply that was cut off is not `whole`."""
    critique = without_thinking(reply)
    if not re.search(r"\w", critique):
        return "unreadable", ""
    quotes_the_request = APPROVAL in request and request.strip(" .\n") != APPROVAL
    own_words = critique.replace(request.strip(), " ") if quotes_the_request else critique
    if whole and _approves(own_words):
        return "approved", critique
    return "unreadable" if critique.strip("*`_ .") in APPROVAL else "revise", critique


def _approves(critique: str) -> bool:
    said = False
    for line in critique.replace("\\_", "_").splitlines():
        if line.lstrip().startswith(">"):
            continue
        is_item = bool(_LIST_ITEM.match(line))
        line = _LIST_ITEM.sub("", line, count=1) if is_item else line
        for sentence in re.split(rf"(?<=[.!?])[*`_\"']*\s+|\s[-–—]+\s|,\s+(?=\W*{APPROVAL})", line):
            if _STANDS_ALONE.fullmatch(re.sub(r"^[\W_]+|[^\w?]+$|_+$", "", sentence).replace("*", "")):
                said = True
            elif APPROVAL in sentence or _is_a_complaint(sentence.strip("*#_ "), must_praise=is_item):
                return False
    return said


def _is_a_complaint(sentence: str, *, must_praise: bool) -> bool:
    """An item of a list counts as a fault unless it plainly is none."""
    rest = _DENIED.sub(" fine ", sentence)
    return bool(_COMPLAINS.search(rest)) or (must_praise and bool(rest) and not _PRAISES.search(rest))
