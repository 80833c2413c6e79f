"""What every kind of content entry is made of."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from shared.cells import SHAPES

Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
VendorTheme = Literal["miners", "traders", "researchers", "settlers"]


def _read_colour(value: object, info: ValidationInfo) -> object:
    if isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        return int(value[1:], 16)
    # In a file, 808080 is far more likely a forgotten "#" than a decimal colour.
    if info.mode == "json" or isinstance(value, str):
        raise ValueError('a colour is written "#rrggbb"')
    return value


def _check_shape(name: str) -> str:
    if name not in SHAPES:
        raise ValueError(f"a shape is one of {', '.join(SHAPES)}")
    return name


Colour = Annotated[int, Field(ge=0, le=0xFFFFFF), BeforeValidator(_read_colour)]
Shape = Annotated[str, AfterValidator(_check_shape)]


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Entry(Definition):
    """A definition that others refer to by its key."""

    key: Key


class Amount(Definition):
    item: Key
    count: int = Field(1, ge=1, le=9_999)
