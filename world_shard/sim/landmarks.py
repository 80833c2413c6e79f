"""Founding and naming bases, beacons, beam pads and stations."""

from shared.content import Block
from shared.geometry import Spot
from shared.names import is_printable
from shared.protocol.intents import Label
from shared.protocol.limits import (
    BASE_BLOCKS,
    BEACONS_PER_PLAYER,
    BEACONS_PER_WORLD,
    BEAM_PADS_PER_PLAYER,
    NAME_CHARACTERS,
)
from shared.protocol.reasons import Reason
from shared.records import Landmark
from world_shard.sim.access import LATER, Verdict, check_access
from world_shard.sim.entities import PLAYER, SHIP
from world_shard.sim.player import Player
from world_shard.sim.ship.parking import GANGWAY, LARGEST_RADIUS
from world_shard.sim.space.outposts import check_core
from world_shard.sim.world import World

_PAUSE_S = 0.5
"""Between one player's labels, since each may go to the whole world."""


def check_founding(world: World, player: Player, spot: Spot, block: Block) -> Reason | None:
    register = world.landmarks
    own = len(register.owned(player.id, block.landmark or ""))
    if block.landmark == "capsule":
        return Reason.NOT_PLACEABLE
    if block.landmark == "core":
        return check_core(world, player, spot)
    if block.landmark == "beam":
        return Reason.TOO_MANY_PADS if own >= BEAM_PADS_PER_PLAYER else None
    if block.landmark == "beacon":
        is_full = own >= BEACONS_PER_PLAYER or register.beacon_count >= BEACONS_PER_WORLD
        return Reason.TOO_MANY_BEACONS if is_full else None
    if own:
        return Reason.ONE_BASE_ONLY
    if any(register.bases_near(spot, BASE_BLOCKS)):
        return Reason.BASE_TOO_NEAR
    if any(world.sites.guarded.near(spot, BASE_BLOCKS)):
        return Reason.PROTECTED
    # They could be left in a shaft, or behind a walled-up door, that they may not dig out of.
    berth, ship_blocks = world.ships.by_owner.get(player.id), BASE_BLOCKS + LARGEST_RADIUS + GANGWAY
    players, ships = _within(world, PLAYER, spot, BASE_BLOCKS), _within(world, SHIP, spot, ship_blocks)
    return Reason.PLAYER_TOO_NEAR if (players | ships) - {player.slot, berth and berth.slot} else None


def _within(world: World, kind: int, core: Spot, blocks: int) -> set[int]:
    """The slots of those in the cube round it."""
    records, torus = world.entities.records, world.torus
    is_within = (records["handle"] != 0) & (records["kind"] == kind)
    for axis, middle, around in zip("xyz", core, (torus.width, 1 << 20, torus.depth), strict=True):
        is_within &= (records[axis] - middle + blocks) % around < 2 * blocks + 1
    return set(is_within.nonzero()[0].tolist())


def found(world: World, player: Player, spot: Spot, block: Block, text: str = "") -> None:
    assert block.landmark is not None
    world.set_landmark(spot, Landmark(block.landmark, world.rules.block_ids[block.key], player.id, player.name, text))


def label(world: World, player: Player, intent: Label) -> Verdict:
    spot, text = world.torus.wrap_spot(intent.x, intent.y, intent.z), intent.text.strip()
    if verdict := check_access(world, player, spot):
        return verdict
    if (block := world.block_at(spot)) is None or block.landmark in (None, "capsule"):
        return Reason.NOTHING_THERE
    if len(text) > NAME_CHARACTERS or not is_printable(text):
        return Reason.BAD_LABEL
    if text and world.now_s < player.muted_until_s:
        return Reason.MUTED
    if world.now_s < player.hands.label_s:
        return LATER
    if (landmark := world.landmarks.by_spot.get(spot)) is None:  # a rollback has put it back, or its owner is erased
        if refusal := check_founding(world, player, spot, block):
            return refusal
        found(world, player, spot, block, text)
    elif landmark.owner == player.id or player.is_admin:
        world.set_landmark(spot, landmark._replace(label=text))
    else:
        return Reason.NOT_YOURS
    player.hands.label_s = world.now_s + _PAUSE_S
    return None
