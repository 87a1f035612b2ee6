"""A step takes a frame to a frame. Its `apply` runs the very lines that the script gets."""

from typing import Annotated

from pydantic import Field

from figloop.charts.steps.aggregate import Aggregate
from figloop.charts.steps.derive import Bin, DatePart, Derive
from figloop.charts.steps.join import Join
from figloop.charts.steps.select import Keep, Sort, Top
from figloop.charts.steps.unpivot import Unpivot
from figloop.charts.steps.window import WindowStep

AnyStep = Keep | Derive | DatePart | Bin | Unpivot | Join | Aggregate | WindowStep | Top | Sort
Step = Annotated[AnyStep, Field(discriminator="do")]
