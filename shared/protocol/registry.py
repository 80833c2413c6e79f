"""The registry of typed messages, from which the codec and the protocol's reference page are made."""

import re
from collections.abc import Callable
from typing import Annotated, ClassVar, TypeVar, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields

INTENT_TAGS = range(1, 128)
NUMBERED_TAGS = range(32, 120)
"""Fixed, so that a release can refuse, in its turn, a numbered intent that only a later one knows."""
STATE_TAGS = range(128, 1024)

WorldId = Annotated[str, Meta(min_length=1, max_length=24)]
Counter = Annotated[int, Meta(ge=0, lt=2**31)]
SECRET = Meta(extra={"secret": True})
"""Marks a field that is never to be shown or recorded."""
_SOUNDS_SECRET = re.compile("token|passw|passphrase|secret|jwt|credential|cookie|api_key")


class Message(Struct, frozen=True, gc=False):
    """Fields are flat and append-only; a new one needs a default."""

    TAG: ClassVar[int]
    NAME: ClassVar[str]
    SECRETS: ClassVar[frozenset[str]]


class Intent(Message, frozen=True):
    """From a client. Its gateway acts on it."""


class WorldIntent(Intent, frozen=True):
    """From a client, routed to the shard of the world that it is in."""


class VisitIntent(WorldIntent, frozen=True):
    """Changes nothing lasting, and is dropped once the visit that it belongs to has ended."""

    visit: Annotated[Counter, Meta(description="From the latest `entered`.")]


class NumberedIntent(WorldIntent, frozen=True):
    """Changes lasting state: applied in order, exactly once, and answered after its commit."""

    seq: Annotated[int, Meta(ge=1, lt=2**53, description="Counts up from 1 within a login.")]
    world: Annotated[WorldId, Meta(description="The world that it is meant for; any other refuses it.")]


class State(Message, frozen=True):
    """From the server."""


BY_TAG: dict[int, type[Message]] = {}
BY_NAME: dict[str, type[Message]] = {}

M = TypeVar("M", bound=Message)


def message(tag: int) -> Callable[[type[M]], type[M]]:
    """Register a message under a tag that no other has ever had."""

    def register(kind: type[M]) -> type[M]:
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()
        misnumbered = issubclass(kind, NumberedIntent) != (tag in NUMBERED_TAGS)
        if misnumbered or tag not in (INTENT_TAGS if issubclass(kind, Intent) else STATE_TAGS):
            raise ValueError(f"{name}: tag {tag} is outside its range")
        if tag in BY_TAG or name in BY_NAME:
            raise ValueError(f"{name}: its name or tag {tag} is taken")
        secrets = frozenset(field.name for field in fields(kind) if SECRET in get_args(field.type))
        if unmarked := set(filter(_SOUNDS_SECRET.search, kind.__struct_fields__)) - secrets:
            raise ValueError(f"{name}: mark {min(unmarked)} as SECRET")
        kind.TAG, kind.NAME, kind.SECRETS = tag, name, secrets
        BY_TAG[tag] = BY_NAME[name] = kind
        return kind

    return register
