"""What a gateway asks of its worker, and what it is told."""

from typing import Any

from msgspec import Struct

from shared.protocol.submissions import Cause
from shared.store.packs import Label


class Add(Struct, tag=True):
    path: str
    """Of a zip."""
    called: str


class Submit(Struct, tag=True):
    path: str
    called: str
    player: int


class Approve(Struct, tag=True):
    hash: str


class Remove(Struct, tag=True):
    id: str


class Recompile(Struct, tag=True):
    """Unless this release has compiled the newest generation."""


Job = Add | Submit | Approve | Remove | Recompile


class Order(Struct):
    job: Job
    postgres_url: str
    postgres_pooler: bool
    packs_bytes: int
    submission_bytes: int
    submissions_bytes: int


class Done(Struct, tag=True):
    generation: int = 0
    """The new one, if there is one."""
    label: Label | None = None
    report: dict[str, Any] = {}
    replaced: Label | None = None


class Failed(Struct, tag=True):
    status: int
    """As in HTTP."""
    detail: str
    cause: Cause = "bad_pack"
