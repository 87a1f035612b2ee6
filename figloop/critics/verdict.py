"""The one parser of a critic's reply. It approves only what it recognises, and so never in doubt."""

import re
from collections.abc import Collection, Sequence

from figloop.doubts import Doubt
from figloop.models.replies import without_thinking
from figloop.records import APPROVAL, Ruling, Verdict

_LEAD = (
    r"((my|the|final|overall) )*(verdict|answer|result|conclusion|status|assessment|review)( is)?|so|therefore|overall"
)
_THE_WORD = re.compile(rf"(({_LEAD}|i (see|find|found)|there are) )?no_issues( found| detected| remain)?")
_THING = (
    r"((the|all|both|each|every|its|this|x|y|and|axis|tick|error|colou?r|bar|line|data|value|overall) )*"
    r"(it|this|everything|figure|chart|plot|graph|image|picture|drawing|diagram|title|legend|label|axis|axes|bar|line"
    r"|point|colou?r|text|layout|scale|value|data|number|font|series|unit|tick|annotation|panel|shape|spacing)s?"
)
_GOOD = (
    r"((very|all|both|clearly|well|correctly|properly|easily|fully|now) )*(clear|readable|legible|good|great|fine|ok"
    r"|correct|right|accurate|appropriate|suitable|sensible|distinct|distinguishable|informative|clean|present"
    r"|consistent|visible|labell?ed|easy to (read|understand|follow)|well (chosen|placed|spaced|organi[sz]ed))"
)
_DOES = rf"((is|are|looks?) {_GOOD}( (and )?{_GOOD})*|((clearly|fully) )?(answers|matches|meets) the request)"
_FAULT = r"(issue|problem|fault|error|overlap|clipping|change|overlapping (text|label)|clipped (text|label))s?"
_NO_FAULT = (
    rf"(there (is|are) |i (see|found) )?no ((further|remaining|other) )?{_FAULT}( (or|nor) {_FAULT})*"
    rf"( (is |are )?(needed|found|required))?|{_THING} (do|does) not overlap|nothing (overlaps|is (clipped|cut off))"
    r"|(the |all )+((earlier|previous) )?(issue|problem|fault)s (have been|are|were) (fixed|resolved)"
)
_CLAUSE = rf"(({_THING}( (and )?{_THING})* )?{_DOES}( (and )?{_DOES})*|{_NO_FAULT}|all good|well done)"
_PRAISE = re.compile(rf"(overall )?{_CLAUSE}( (and )?{_CLAUSE}){{0,3}}")
_LONGEST_PRAISE = 160

ASK_AGAIN = f"That was no verdict. Reply with either the faults and no {APPROVAL}, or the bare word {APPROVAL}."
LEAVE_TO_THE_USER = "ask"
HOW_TO_RULE = f"""\
Start your reply with one line for each question and no reason, in the form "Q1: N". N is the number of the choice \
that the request and the facts call for, and any but 1 sends the figure back. Write "Q1: {LEAVE_TO_THE_USER}" if the \
user could well mean either. Then list any other faults, or else write {APPROVAL}."""
HOW_TO_RULE_ON_A_FILE = """\
Only the user knows this. Write "Q{number}: {ask}", unless the request states it: then quote its words, as in \
Q{number}: 1 "the words"."""
_RULING = re.compile(
    rf"""(?im)^[\s>*`"-]*Q(\d{{1,3}})[*`]*\s*[:.=)][\s*`]*(?:choice\s+)?(\d{{1,3}}|{LEAVE_TO_THE_USER})\b"""
    r"""(?:\)?[ ,]+["“]([^"”\n]+)["”])?[*`").]*"""
)


def read_reply(
    reply: str, questions: Sequence[Doubt], of_a_file: Collection[int], *, whole: bool = True, request: str = ""
) -> tuple[Verdict, str, tuple[Ruling, ...]]:
    """With its answers to the questions. Those at the places `of_a_file` count only with words of the request."""
    if not questions:
        return *read_verdict(reply, whole=whole, request=request), ()
    said, rulings = without_thinking(reply), list[Ruling]()
    for found in _RULING.finditer(said):
        question, choice, quotation = found.groups()
        place, number = int(question) - 1, int(choice) if choice.isdecimal() else None
        if not 0 <= place < len(questions) or number not in (None, *range(1, len(questions[place].options) + 1)):
            return "unreadable", said, ()
        needs_the_users_words = place in of_a_file or quotation is not None
        has_the_users_words = quotation and quotation.strip() and quotation.casefold() in request.casefold()
        if needs_the_users_words and not has_the_users_words:
            number = None
        rulings.append(Ruling(doubt=questions[place], number=number))
    verdict, critique = read_verdict(_RULING.sub("", said), whole=whole, request=request)
    changes = [
        f"{ruling.doubt.question} Draw it in this way: {ruling.doubt.choices[ruling.number - 1]}"
        for ruling in rulings
        if ruling.number is not None and ruling.number > 1
    ]
    if changes:
        faults = "" if verdict == "approved" else critique.replace(APPROVAL, "").strip()
        return "revise", "\n".join(filter(None, [*changes, faults])), tuple(rulings)
    if verdict == "unreadable":
        return verdict, said, ()
    return verdict, critique, tuple(rulings)


def read_verdict(reply: str, *, whole: bool = True, request: str = "") -> tuple[Verdict, str]:
    """The verdict, and the critique without any thinking. A reply that was cut off is not `whole`.

    The word approves alone, or beside plain praise. Beside anything else it is no verdict.
    """
    critique = without_thinking(reply)
    if not re.search(r"\w", critique):
        return "unreadable", ""
    quotes_the_request = APPROVAL in request and request.strip(" .\n") != APPROVAL
    own_words = (critique.replace(request.strip(), " ") if quotes_the_request else critique).replace("\\_", "_")
    if not re.search(rf"(?<![A-Z]){APPROVAL}(?!_?[A-Z])", own_words):
        is_part_of_the_word = critique.strip("*`_ .") in APPROVAL
        return "unreadable" if is_part_of_the_word else "revise", critique
    sentences = re.split(rf"(?<=[.!;])\s+|\n|\s[-–—]+\s|,\s+(?=\W*{APPROVAL})", own_words)
    return "approved" if whole and all(map(_agrees, sentences)) else "unreadable", critique


def _agrees(sentence: str) -> bool:
    """Only emphasis, list marks and plain punctuation are dropped: a question, a quotation or a ✗ stays, and fails."""
    bare = re.sub(r"^\s*([-*•+]|\d+[.)])\s", "", sentence).lower()
    words = " ".join(re.sub(r"[*`#.,:;!\"'\-✓✔✅]|(?<![a-z])_|_(?![a-z])", " ", bare).split())
    return not words or (len(words) <= _LONGEST_PRAISE and bool(_THE_WORD.fullmatch(words) or _PRAISE.fullmatch(words)))
