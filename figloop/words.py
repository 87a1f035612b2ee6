"""Splits requests and column names into words, and brings words that mean the same to one form."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

# The first of each group stands for the rest.
_SYNONYMS = """
max maximum high highest; min minimum low lowest; average avg mean; temperature temp tmp;
precipitation precip prcp rain rainfall; quantity qty unit; number num nbr; amount amt; percent pct percentage;
sale revenue turnover sold; profit earning profitability; salary pay wage; weight mass wt weigh heavy; height ht;
population pop; year yr yrs; month mo; week wk wks; hour hr hrs; category cat; country nation origin;
gender sex; arm treatment; car vehicle;
company firm manufacturer;
department dept; customer client; speed velocity; duration runtime; score rating; mpg mileage economy;
latitude lat; longitude lon lng; humidity hum; pressure pres; volume vol; employee staff; city town
"""
_GROUPS = {word: group.split() for group in _SYNONYMS.split(";") for word in group.split()}
_SINGULARS = {"mice": "mouse", "children": "child", "geese": "goose", "calves": "calf", "leaves": "leaf"}
_SINGULARS |= {"larvae": "larva", "teeth": "tooth", "wolves": "wolf", "loci": "locus", "taxa": "taxon"}

_FILLER = """
a about all also an and any are as at be been between both but by can chart could create data dataset diagram did
different display do doe does draw each every figure find for from generate get give graph had ha has have how i in
instead into is it its just let like look make me much my need now of on one or our out per please plot produce put s
see set should show showing shown that the their them then there these they this those to together us use using value
various view visualisation visualise visualization visualize want was we were what when where which whose with would
you across among based according compare compared comparing comparison table differ vary varie change changed break
broken down depict illustrate represent render axis x y given within
individual row record entry level number best asc order ordered wise select being got its whether should amount
"""
FILLER = frozenset(_FILLER.split())


@dataclass
class Word:
    text: str
    """As it was typed."""
    stem: str
    start: int

    @property
    def meaning(self) -> str:
        return synonyms(self.stem)[0]


def synonyms(word: str) -> list[str]:
    return _GROUPS.get(word, [word])


def split(text: str) -> list[Word]:
    pieces = re.finditer(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[<>!]=?|=", text)
    return [word for piece in pieces for word in _camel_parts(piece[0], piece.start())]


def _camel_parts(text: str, start: int) -> list[Word]:
    cuts = [
        0,
        *(match.start() for match in re.finditer(r"(?<=[a-z]{2})[A-Z]|(?<=[A-Z][a-z])[A-Z](?=[a-z]{2})", text)),
        len(text),
    ]
    return [Word(text[a:b], stem(text[a:b]), start + a) for a, b in pairwise(cuts)]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Lower case, without accents, in the singular."""
    plain = "".join(
        character
        for character in unicodedata.normalize("NFKD", word.casefold())
        if not unicodedata.combining(character)
    )
    if plain in _SINGULARS:
        return _SINGULARS[plain]
    if len(plain) > 4 and plain.endswith("ies") and plain != "series":
        return plain[:-3] + "y"
    if len(plain) > 4 and plain.endswith(("sses", "xes", "ches", "shes")):
        return plain[:-2]
    is_plural = len(plain) > 3 and plain.endswith("s") and not plain.endswith(("ss", "us", "is", "series"))
    return plain[:-1] if is_plural or plain == "ids" else plain
