"""The kinds of value that several admin routes take."""

from typing import Annotated

from fastapi import Path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from shared.names import clean_name, is_printable


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def _as_name(typed: str) -> str:
    if (name := clean_name(typed)) is None:
        raise ValueError("no player can have this name")
    return name


def _as_line(text: str) -> str:
    if not is_printable(text):
        raise ValueError("give one line of printable text")
    return text.strip()


Name = Annotated[str, Field(max_length=256), AfterValidator(_as_name)]
Note = Annotated[str, Field(max_length=500, description="Shown to players."), AfterValidator(_as_line)]
Duration = Annotated[float | None, Field(gt=0, le=1e10, description="Unset, it lasts until it is ended.")]
RowId = Annotated[int, Path(ge=1, lt=2**63)]
