"""What can be added to a mark. A layer's `draw` adds to the Drawing of each panel."""

from typing import Annotated

from pydantic import Field

from figloop.charts.layers.fit import Fit
from figloop.charts.layers.guides import ReferenceLine, Span
from figloop.charts.layers.highlight import Highlight
from figloop.charts.layers.labels import Note, ValueLabels
from figloop.charts.layers.points import Points
from figloop.charts.layers.second_axis import SecondAxis

AnyLayer = Fit | ReferenceLine | Span | ValueLabels | Note | Highlight | SecondAxis | Points
Layer = Annotated[AnyLayer, Field(discriminator="add")]
