"""What a curve makes of its rows, and what the band or the error bars around a series measure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from figloop.render.scene import Floats

Kind = Literal["fit", "density", "violin", "survival", "effect", "limit"]
"""An effect is a forest plot's ratio. A limit is one end of an interval around means, drawn as a series."""
IntervalKind = Literal["CI", "PI", "SEM", "SD", "percentiles"]
_INTERVAL_NAMES = {
    "CI": "confidence interval",
    "PI": "prediction interval",
    "SEM": "standard error",
    "SD": "standard deviation",
    "percentiles": "percentile range",
}


@dataclass(frozen=True)
class Interval:
    kind: IntervalKind
    size: float
    """The level in percent, or the number of standard errors or deviations to each side."""
    method: str = ""
    """Such as `bootstrap` or `log-log`."""
    coverage: float | None = None
    """The level in percent of so many standard errors, where the rows are too few for the usual one."""

    @property
    def has_a_level(self) -> bool:
        return self.kind in ("CI", "PI", "percentiles")

    def __str__(self) -> str:
        """Such as `95% confidence interval (bootstrap)`, or `± 2 standard errors`."""
        name = _INTERVAL_NAMES[self.kind]
        words = f"{self.size:g}% {name}" if self.has_a_level else f"± {self.size:g} {name}{'s' * (self.size != 1)}"
        return f"{words} ({self.method})" if self.method else words


@dataclass(frozen=True, eq=False)
class Model:
    kind: Kind
    name: str
    """Such as `least-squares line`, `kernel density` or `Kaplan–Meier estimate`."""
    n: int
    parameters: Mapping[str, float] = field(default_factory=dict)
    """A fit has `r2`; a line `slope`, `intercept`, `slope_error`, `r` and `p`; another polynomial `coefficient 0` and
    so on, by power; a traced fit the names that the script gives them. They are in the units of the fit, so a line
    on a log axis has them for base-10 logarithms. A density has `bandwidth`. A survival curve has `events`, and
    `median` if it gets that far."""
    terms: str = ""
    """What follows its column's name, such as ` (with status as the event)`."""
    detail: str = ""
    """Such as `168 events`, or `Scott's bandwidth`."""
    part: str = ""
    """Empty for the curve itself. Else what of it the series shows, such as `censored times` or `upper limit`."""
    is_along_x: bool = False
    """The column runs along the series' x, as with a density, and is not its values."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """For an effect, the number of rows behind each point, by its label."""
    whole: float | None = None
    """For a survival curve, what is drawn for all of its rows: 1, or 100."""
    times: Floats | None = None
    """For a survival curve, each row's time in the units of the axis."""
    events: Floats | None = None
    """For each of the `times`, 1 for an event and 0 where it was censored."""
    takes_no_for_the_event: bool = False
    """Its events are the rows whose flag says no."""
