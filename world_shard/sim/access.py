"""The checks that come before any action on a cell: reach, the world's bounds, protection, and being loaded."""

import math
from enum import Enum

from shared.geometry import MAX_Y, MIN_Y, Spot
from shared.protocol.limits import BODY_HEIGHT, FLY_SPEED, REACH_BLOCKS, WALK_SPEED
from shared.protocol.reasons import Reason
from world_shard.sim.player import Player
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS, Pad
from worldgen.sites import Site

LAG_SLACK_BLOCKS = 1
_PAD_BELOW, _PAD_ABOVE = 2, 16


class Later(Enum):
    LATER = "later"


LATER = Later.LATER
"""An intent cannot be judged yet. It has changed nothing, and keeps its place in its player's queue."""
Verdict = Reason | Later | None


def check_access(
    world: World, player: Player, spot: Spot, below: int = 0, range_blocks: float | None = None
) -> Verdict:
    """For whatever changes or uses a cell. spot: wrapped. below: how many cells under it must be loaded as well.

    range_blocks: for using a thing, which gets no allowance for a failover.
    """
    verdict = check_reach(world, player, spot, below, range_blocks)
    if not isinstance(verdict, Reason) and is_barred(world, player, spot, using=range_blocks is not None):
        return Reason.PROTECTED
    return verdict


def check_reach(world: World, player: Player, spot: Spot, below: int = 0, range_blocks: float | None = None) -> Verdict:
    """Enough for what only looks at a cell."""
    x, y, z = spot
    # Reach comes first, so that a refusal neither loads nor reveals anything far away.
    if _gap(world, player, spot) > (range_blocks or _building_reach(world, player)) + LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    if not MIN_Y <= y < MAX_Y:
        return Reason.OUT_OF_BOUNDS
    return None if world.terrain.ensure((x >> 4, z >> 4), max(y - below, MIN_Y) >> 4) else LATER


def is_barred(world: World, player: Player, spot: Spot, using: bool = False) -> bool:
    """For the cell that a player aims at: there alone is an admin exempt."""
    return is_protected(world, player.id, spot, using) and not (player.is_admin and world.ships.cell_at(spot) is None)


def is_protected(world: World, player_id: int, spot: Spot, using: bool = False) -> bool:
    """The one rule, for players and for the liquids and fires that they cause. using: it leaves the cell standing."""
    if (berth := world.ships.at(spot)) is not None and (ship := world.ships.part_of(spot)) is not None:
        guest = world.traffic.docked.get(host) if (host := world.players_by_id.get(ship.owner)) else None
        return not (using and player_id in (ship.owner, guest and guest.id))
    if spot in world.landmarks.by_owner.get(player_id, ()):  # it may have come to lie in another's claim
        return False
    barred = bool(pad_at(world, spot)) or any(
        not is_shared(world, player_id, base.owner) or (core == spot and not using)
        for core, base in world.landmarks.bases_near(spot)
    )
    if world.wards.by_column and not barred:
        barred = world.wards.bars(player_id, spot)
    if not (barred or using):
        sites = world.sites.guarded.near(spot)
        barred = berth is not None or not all(_has_claimed(world, player_id, site) for site in sites)
    return barred and not _is_capsule(world, spot)


def is_shared(world: World, player_id: int, owner: int) -> bool:
    """Whether what that owner has is open to the player. One who is away has no allies."""
    return owner == player_id or ((player := world.players_by_id.get(player_id)) is not None and owner in player.allies)


def pad_at(world: World, spot: Spot) -> Pad | None:
    x, y, z = spot
    for pad in world.facts.pads:
        if -_PAD_BELOW <= y - pad.y <= _PAD_ABOVE and math.hypot(*world.torus.offset(pad.x, pad.z, x, z)) <= PAD_RADIUS:
            return pad
    return None


def _is_capsule(world: World, spot: Spot) -> bool:
    return world.terrain.has(spot) and world.terrain.cell(spot).block == world.rules.capsule.block


def _has_claimed(world: World, player_id: int, site: Site) -> bool:
    claims = (world.landmarks.by_spot.get(marker[1:4]) for marker in site.markers if marker.kind == "terminal")
    return any(claim is not None and is_shared(world, player_id, claim.owner) for claim in claims)


def _building_reach(world: World, player: Player) -> float:
    """What is resent after a failover was done somewhere along a way that no shard saw."""
    unseen_s = world.now_s - player.hands.earliest_s(world.now_s)
    return REACH_BLOCKS + unseen_s * (FLY_SPEED if player.rules.flight else WALK_SPEED)


def _gap(world: World, player: Player, spot: Spot) -> float:
    """From the body's centre line to the cell's nearest face."""
    x, y, z = world.standing_place(player)
    dx, dz = world.torus.offset(x, z, spot[0] + 0.5, spot[2] + 0.5)
    dy = max(spot[1] - y - BODY_HEIGHT, y - spot[1] - 1, 0)
    return math.hypot(max(abs(dx) - 0.5, 0), dy, max(abs(dz) - 0.5, 0))
