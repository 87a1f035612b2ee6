"""What a Parquet file that figloop made remembers of where its rows came from."""

from pydantic import BaseModel, ConfigDict


class ForeignKey(BaseModel):
    model_config = ConfigDict(frozen=True)

    columns: tuple[str, ...]
    table: str
    other_columns: tuple[str, ...]


class Origin(BaseModel):
    model_config = ConfigDict(frozen=True)

    table: str = ""
    """Its name in a database."""
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    separator: str | None = None
    """Of the files that it was made of. Like their `remarks`, it is a clue to what their cells mean."""
    remarks: str = ""
    titles: tuple[tuple[str, ...], ...] = ()
    units: dict[str, str] = {}
    notes: tuple[str, ...] = ()
