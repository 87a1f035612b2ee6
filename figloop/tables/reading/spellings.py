"""Labels that were typed in several ways, such as `North` and `north`, or `Yes` and `Y`."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from figloop.tables.private_columns import is_private
from figloop.tables.reading.cells import NARROW
from figloop.tables.reading.load_steps import CELLS, LoadSteps, named
from figloop.text import listing, literal, quoted

_PAIRS = (("Yes", "No"), ("True", "False"), ("Male", "Female"))
_JOINERS = re.compile(r"(?<=[^\W\d_])(?:[\s._-]+(?=[^\W\d_])|\.$)")
_ALLELES = re.compile(r"(?i)(([a-z])\2 ?)+")
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
_FEW_LABELS, _MOST_LABELS = 50, 100_000
_RARER = 4  # A typo is at least this many times rarer than its label.


def settle_spellings(loading: LoadSteps, name: str, labels: Sequence[str]) -> None:
    """Capitals can carry meaning, as in `mM` or a gene's name, so only the plain cases are merged unasked."""
    said, rows = loading.said(name, "merge", "as-is"), len(loading.frame)
    are_names_of_rows = len(labels) > max(_FEW_LABELS, min(0.8 * rows, _MOST_LABELS))
    if said == "as-is" or (not said and (are_names_of_rows or all(map(_ALLELES.fullmatch, labels)))):
        return
    answers, by_key = _answers(labels), defaultdict[str, list[str]](list)
    for label in labels:
        by_key[answers.get(label) or _key(label)].append(label)
    for key, meant in _slips(loading, name, by_key):
        if key in by_key and meant in by_key:
            by_key[meant] += by_key.pop(key)
    groups = [group for group in by_key.values() if group[1:]]
    if not groups:
        return
    has_repeats = len(labels) < loading.frame[name].count()
    unsure = [group for group in groups if group[0] not in answers and not _is_plain(group, has_repeats)]
    if unsure and not said:
        question = f"The column {quoted(name)} has {named(unsure[0], 4)}, which may be one label."
        counts = loading.frame[name].value_counts()
        leaves_groups = has_repeats and len(by_key) > 1
        are_slips = leaves_groups and all(_is_likely_one_label(group, counts[group].tolist()) for group in unsure)
        if loading.ask(name, "spellings", question, ["merge", "as-is"] if are_slips else ["as-is", "merge"]) == "as-is":
            return
    if is_private(name, loading.frame[name]):  # A model is shown these lines, so they may quote no value.
        loading.convert([name], f'{CELLS}.groupby({CELLS}.str.lower()).transform("first")')
        loading.notes.append(f"read values of {quoted(name)} that differ only in capitals as one")
    else:
        merge_labels(loading, name, groups, answers if any(group[0] in answers for group in groups) else {})


def merge_labels(loading: LoadSteps, name: str, groups: Sequence[Sequence[str]], fixed: Mapping[str, str]) -> None:
    """Each group takes its most frequent spelling, unless another is fixed."""
    counts = loading.frame[name].value_counts()
    usual = {label: max(group, key=counts.__getitem__) for group in groups for label in group} | dict(fixed)
    changes = {label: spelling for label, spelling in usual.items() if label != spelling}
    loading.convert([name], f"{CELLS}.replace({literal(changes)})")
    shown = listing((f"{quoted(label)} as {quoted(spelling)}" for label, spelling in changes.items()), 4)
    loading.notes.append(f"read {shown} in {quoted(name)}")


def _slips(loading: LoadSteps, name: str, by_key: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    """Pairs of keys, of which the first may be the second without its accents, or with a typo."""
    bare = {key: _ACCENTS.sub("", unicodedata.normalize("NFD", key)) for key in by_key if not key.isascii()}
    found = [(plain, key) for key, plain in bare.items() if plain != key]
    if 1 < len(by_key) <= _FEW_LABELS:
        rows = Counter(loading.frame[name].value_counts().to_dict())
        counts = {key: sum(rows[label] for label in labels) for key, labels in by_key.items()}
        rarest = min(counts.values())
        for key in (key for key, count in counts.items() if count >= _RARER * rarest and len(key) < 60):
            typos = [typo for typo in dict.fromkeys(map(_key, _typos(by_key[key][0]))) if typo != key]
            found += [(typo, key) for typo in typos if typo in counts and _RARER * counts[typo] <= counts[key]]
    return found


def _typos(label: str) -> Iterator[str]:
    """A letter inside a word is dropped, doubled or swapped with the next. Iceland is no typo of Ireland."""
    for word in _LONG_WORD.finditer(label):
        for place in range(word.start() + 1, word.end()):
            before, letter, after = label[:place], label[place], label[place + 1 :]
            yield before + 2 * letter + after
            if place + 1 < word.end():
                yield before + after
                yield before + after[0] + letter + after[1:]


def _key(label: str) -> str:
    return _JOINERS.sub("", _spaced(label).casefold())


def _spaced(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label if label.isascii() else label.translate(NARROW)).split())


def _is_plain(spellings: Sequence[str], has_repeats: bool) -> bool:
    """Words that differ only in their width and spaces, or in their first capitals where labels recur."""
    forms = {" ".join(word[0].lower() + word[1:] for word in _spaced(spelling).split()) for spelling in spellings}
    are_words = all(len(spelling) > 3 and not any(map(str.isdigit, spelling)) for spelling in spellings)
    return len({*map(_spaced, spellings)}) == 1 or (has_repeats and are_words and len(forms) == 1)


def _is_likely_one_label(spellings: Sequence[str], counts: Sequence[int]) -> bool:
    """Short symbols that are each in common use, as `mM` and `MM` may be, are likelier to differ."""
    are_words = all(sum(map(str.isalpha, spelling)) > 3 for spelling in spellings)
    return are_words or max(counts) >= 2 * min(counts)


def _answers(labels: Sequence[str]) -> dict[str, str]:
    """The word that each label stands for, in a column of two opposite answers and their initials."""
    for pair in _PAIRS if len(labels) < _FEW_LABELS else ():
        words = {spelling.lower(): word for word in pair for spelling in (word, word[0])}
        found = {label: words[label.lower()] for label in labels if label.lower() in words}
        if len({*found.values()}) == 2 and any(label[1:] for label in found) and len(labels) - len(found) <= 3:
            return found
    return {}
