"""How a player sends in a vehicle pack: as a zip, in pieces that the gateway asks for one by one."""

from typing import Annotated, Literal

from msgspec import Meta

from shared.protocol.registry import Counter, Intent, State, message

PIECE_BYTES = 32_768
Cause = Literal["off", "busy", "too_large", "stalled", "bad_pack", "known", "too_many", "full"]


@message(21)
class OfferPack(Intent, frozen=True):
    """Begin to send in a zip, under the rule `pack_submissions`. The reply is `pack_wanted` or `pack_refused`."""

    name: Annotated[str, Meta(min_length=1, max_length=255, description="Of the file.")]
    size: Annotated[int, Meta(ge=1, lt=2**53, description="In bytes.")]


@message(22)
class PackPiece(Intent, frozen=True):
    """The reply to `pack_wanted`. If it is what was asked for, it counts as one message."""

    offset: Counter
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


@message(230)
class PackWanted(State, frozen=True):
    """Send these bytes of the zip, within 30 s."""

    offset: int
    size: int


@message(231)
class PackReceived(State, frozen=True):
    """The pack waits for approval."""

    id: str
    hash: str
    problem_count: int
    problems: Annotated[tuple[str, ...], Meta(description="The first of them, in English, each with file and line.")]


@message(232)
class PackRefused(State, frozen=True):
    """Nothing of the pack is kept."""

    cause: Annotated[str, Meta(description="Its text is under `ui.packs.refused.CAUSE`.")]
    detail: Annotated[str, Meta(description="The most MiB for `too_large`; for `bad_pack`, why, in English.")] = ""
