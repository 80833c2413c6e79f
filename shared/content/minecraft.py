"""What the items that vehicle packs name, which are Minecraft's, stand for here."""

from typing import Annotated

from pydantic import Field

from shared.content.fields import Entry, Key

UNKNOWN, VEHICLE = "unknown", "vehicle"
"""The entries for a name that no other has, and for a vehicle whose own price cannot be told."""


class Equivalent(Entry):
    item: Key
    """Or a group."""
    count: int = Field(1, ge=1, le=999)
    also: tuple[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}(/(0|[1-9][0-9]{0,4}))?$")], ...] = ()
    """Further names, each perhaps with a variant after a slash."""
    places: Key | None = None
    """The block that a dispenser leaves with it."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.key, *self.also
