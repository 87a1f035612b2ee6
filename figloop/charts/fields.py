"""What the parts of a Chart have in common."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

Label = Annotated[str, Field(max_length=300)]
Value = str | FiniteFloat


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True)


def optional(default: Any = None, **options: Any) -> Any:
    """A field that is dumped only if it is set, so that a Chart of release 0.1 dumps the fields that it did."""
    return Field(default, exclude_if=lambda value: value == default, **options)
