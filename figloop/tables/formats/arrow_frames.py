"""Polars, Arrow and other frames, as pandas has them."""

import pandas as pd
import pyarrow as pa

from figloop.errors import InputError
from figloop.text import one_line


def from_arrow(given: object) -> pd.DataFrame:
    try:
        rows = pa.chunked_array(given)
        if pa.types.is_struct(rows.type):
            table = pa.Table.from_struct_array(rows)
        else:
            table = pa.table({getattr(given, "name", "") or "value": rows})
        frame: pd.DataFrame = table.cast(pa.schema(map(_with_signed_codes, table.schema))).to_pandas()
    except (pa.ArrowException, TypeError) as error:
        cause = one_line(str(error), 120)
        raise InputError(f"The {type(given).__name__} cannot be read ({cause}). Convert it to pandas first.") from None
    return frame.astype({field.name: float for field in table.schema if pa.types.is_decimal(field.type)})


def _with_signed_codes(field: pa.Field) -> pa.Field:
    """Polars numbers its categories without a sign, which pyarrow 18 cannot hand to pandas."""
    if not pa.types.is_dictionary(field.type):
        return field
    return field.with_type(pa.dictionary(pa.int32(), field.type.value_type, field.type.ordered))
