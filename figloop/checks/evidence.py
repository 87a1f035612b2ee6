"""Everything that a rule or a critic may look at."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from figloop.configs.constraints import Constraints
from figloop.configs.settings import Settings
from figloop.doubts import Doubt
from figloop.records import Finding, Review, Source
from figloop.render.scene import Scene
from figloop.render.series import Series, series_in

if TYPE_CHECKING:
    from figloop.accounts.account import Account, Audit
    from figloop.tables.table import Table


@dataclass(frozen=True)
class Evidence:
    scene: Scene
    png: bytes
    source: str = ""
    """The draft that was rendered."""
    request: str = ""
    tables: Sequence["Table"] = ()
    audit: "Audit | None" = None
    """What each series shows of the tables. None without tables."""
    array_sources: Sequence[Source] = ()
    """What the series that have no Account show: of files that are no tables, or in a drawing's placed figures."""
    settings: Settings = field(default_factory=Settings)
    constraints: Constraints = field(default_factory=Constraints)
    reference: bytes | None = None
    """The PNG whose style it should match."""
    sketch: bytes | None = None
    """The PNG whose content it should have."""
    language: str | None = None
    """Of the source, in a user's Medium."""
    context: Sequence[str] = ()
    """What figloop tells a critic about the request, such as what lies in a marked box. No rule reads it."""
    questions: Sequence[Doubt] = ()
    """Those that a critic may answer by naming a choice."""
    doubts_of_the_run: Sequence[Doubt] = ()
    """Those that only the earlier rounds can raise."""
    second_opinion: str = ""
    """For a critic: how the analyst read the request, unless that agrees with the figure."""
    coder_said: str = ""
    earlier_reviews: Sequence[Review] = ()
    own_words: str = ""
    """What the user wrote beside the request, such as the labels of their Chart."""
    users_script: str = ""
    """As the user wrote it, with any comments that silence a rule."""
    by_a_model: frozenset[str] = frozenset()
    """The digests of the series that owe a claim, since a model drew them."""
    waived: Sequence[Finding] = ()
    """Of a placed figure: what the user waived in its own run."""
    save_lines: Sequence[int] = ()
    number: int = 0
    """Its place among the script's figures."""
    name: str = ""
    """Its id in the drawing that it is placed in."""
    others: Sequence["Evidence"] = ()
    """The script's other figures, or those placed in the drawing, which must be free of errors too."""

    @property
    def accounts(self) -> Sequence["Account"]:
        return self.audit.accounts if self.audit else ()

    @cached_property
    def accounts_by_panel(self) -> dict[int, list["Account"]]:
        found: dict[int, list[Account]] = {}
        for account in self.accounts:
            found.setdefault(account.drawn.panel, []).append(account)
        return found

    @property
    def doubts(self) -> Sequence[Doubt]:
        """What the tables leave open, as far as it matters for this figure."""
        return (*(self.audit.doubts if self.audit else ()), *self.doubts_of_the_run)

    @cached_property
    def series(self) -> list[Series]:
        return series_in(self.scene)
