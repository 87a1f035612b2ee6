"""The words of labels and of column names, in a form that can be compared."""

import re
import unicodedata

from figloop.words import FILLER, split

YES, NO = ("1", "true", "yes", "y"), ("0", "false", "no", "n")
"""How a flag's values are spelled."""

_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
_STATISTIC = re.compile(r"(?s)[,;:]\s[^,;:=]+[=≈]\s*[-−]?[\d.].*")
_COUNT = re.compile(r"[,;]?\s*\b[nN]\s*=\s*[\d,]+")


def plain(text: str) -> str:
    """Without case, accents and punctuation. Signs that tell `A+` from `A-`, or `<5` from `>5`, stay."""
    letters = "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )
    return " ".join(re.findall(r"[^\W_]+|[<>+#]|-$|^-", letters.strip()))


def spellings(label: str) -> list[str]:
    """The label; then without a count, a share or a statistic after it; then without a column's name before it."""
    bare = _BRACKETS.sub(" ", _COUNT.sub("", label))
    bare = re.sub(r"[:,\n ]\s*[\d.]+\s*%\s*$", "", bare).strip()
    value = re.split(r"\s*=\s*|:\s+", bare)[-1]
    return list(dict.fromkeys([label.strip(), bare, _STATISTIC.sub("", bare), value, bare.partition("\n")[0]]))


def without_its_n(label: str) -> str:
    """`Low (5 mg)` of `Low (5 mg) (n = 12)`."""
    return _COUNT.sub("", label).replace("()", "").strip() or label


def short_name(label: str) -> str:
    """`Male` of `Male (n = 12)`."""
    whole, *shorter = spellings(label)
    return shorter[0] if shorter else whole


def abbreviates(label: str, name: str) -> bool:
    """`Eng`, `Mktg` and `HR` do; so do a word more or less, as in `North region`. Both are `plain`."""
    short, words, own = label.replace(" ", ""), name.split(), label.split()
    if len(short) < 2 or not words or re.findall(r"\d+", label) != re.findall(r"\d+", name):
        return False
    if {*own, *words} & {"non", "not", "no", "without"} and own != words:
        return False
    differs_by_whole_words = set(own) <= set(words) or (set(words) <= set(own) and len(name) > 2)
    initials = "".join(word[0] for word in words)
    if differs_by_whole_words or short == initials:
        return True
    letters = iter(name)
    has_no_vowels = len(short) > 2 and not re.search("[aeiou]", short[1:])
    is_contracted = has_no_vowels and all(letter in letters for letter in short)
    return name.startswith(label) or label == f"{name}s" or (short[0] == name[0] and is_contracted)


def meanings(text: str) -> set[str]:
    """Its telling words, with synonyms as one, and without a unit in brackets."""
    words = split(_BRACKETS.sub(" ", text)) or split(text)
    return {word.meaning for word in words if word.stem not in FILLER and len(word.stem) > 1}


def stems(text: str) -> set[str]:
    return {word.stem for word in split(_BRACKETS.sub(" ", text))}
