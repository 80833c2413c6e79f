"""Adds ships to a player's fleet, by building them or by claiming a wreck, and changes which is in use."""

from shared.cells import AIR
from shared.geometry import Spot
from shared.protocol.ground import Reply
from shared.protocol.limits import SHIPS_PER_PLAYER, WRECK_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Breaches, BuildShip, ClaimWreck, SwitchShip
from shared.records import Vessel
from world_shard.sim.access import LATER, Verdict, is_protected
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.elements.stirring import alter
from world_shard.sim.movement import teleport
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.parking import bring_ship, is_berth_free, is_berth_loaded, take_off
from world_shard.sim.supplies import is_aboard, is_at_ship, pay_for_design
from world_shard.sim.world import World
from worldgen.sites import Site

_PAUSE_S = 1.0


def build_ship(world: World, player: Player, intent: BuildShip) -> Verdict:
    if (ship := world.rules.content.ships.get(intent.model)) is None or not ship.cost:
        return Reason.UNKNOWN_RECIPE
    if not is_at_ship(world, player):
        return Reason.NOT_ABOARD
    if refusal := _check_room(player) or pay_for_design(world, player, ship.blueprint, ship.cost):
        return refusal
    _add(player, ship.key)
    return None


def switch_ship(world: World, player: Player, intent: SwitchShip) -> Verdict:
    progress, old = player.progress, world.ships.by_owner.get(player.id)
    if intent.number > len(progress.hangar):
        return Reason.NOTHING_THERE
    if world.is_space:
        return Reason.NOT_HERE
    if old is not None and not is_aboard(world, player):
        return Reason.NOT_ABOARD
    if not is_ready(world, player, SwitchShip.NAME):
        return LATER
    hangar = list(progress.hangar)
    chosen, hangar[intent.number - 1] = hangar[intent.number - 1], progress.ship._replace(hold=progress.hold)
    new = old and Berth(player.id, old.spot, world.rules.shipyard.model(chosen))
    if new and not is_berth_loaded(world, new):
        return LATER
    cool_down(world, player, SwitchShip.NAME, _PAUSE_S)
    if old and new:
        take_off(world, player.id)
        fits = is_berth_free(world, new)
        bring_ship(world, player, new if fits else old)
        if not fits:
            return Reason.NO_LANDING_SITE
        teleport(world, player, world.ships.waking_place(new))
    player.progress = player.progress._replace(ship=chosen._replace(hold=()), hold=chosen.hold, hangar=tuple(hangar))
    return None


def claim_wreck(world: World, player: Player, intent: ClaimWreck) -> Verdict:
    here = world.entities.position(player.slot)
    wrecks = (site for site in world.facts.nature.sites if site.hull and site.model in world.rules.content.ships)
    site = next((site for site in wrecks if world.torus.distance(here, world.sites.middle(site)) <= WRECK_BLOCKS), None)
    if site is None or (key := "claimed/{}/{}/{}".format(*site.corner)) in world.notes:
        return Reason.NOTHING_THERE
    if refusal := _check_room(player):
        return refusal
    (x, y, z), (width, _, depth) = site.corner, site.size
    has_turn = is_ready(world, player, ClaimWreck.NAME) and world.turns.are_left(world.tick)
    if not (has_turn and world.terrain.ensure_box(site.corner, (x + width, y, z + depth))):
        return LATER
    world.turns.take(world.tick)
    cool_down(world, player, ClaimWreck.NAME, _PAUSE_S)  # or one player could take all the turns
    if breaches := _breaches(world, site):
        world.tell_once_stored(player, Breaches(site.model, breaches))
        return Reason.HULL_BREACHED
    parts = [spot for spot, block in site.hull if world.terrain.cell(spot).block == world.rules.block_ids.get(block)]
    if any(is_protected(world, player.id, spot) for spot in parts):
        return Reason.PROTECTED
    for spot in parts:
        alter(world, spot, AIR, player.id)
    world.note(key, 1)
    _add(player, site.model)
    world.tell_once_stored(player, Reply("reply.wreck_claimed"))
    return None


def _breaches(world: World, site: Site) -> tuple[tuple[int, int, int, int], ...]:
    """A block that no item places is not asked for, and nor is a cell that holds the wreck's loot."""
    placeable = {item.block for item in world.rules.items.values()}
    wanted: dict[Spot, int] = {spot: world.rules.block_ids[block] for spot, block in site.hull if block in placeable}
    missing = (spot for spot, block in wanted.items() if world.terrain.cell(spot).block != block)
    return tuple((*spot, wanted[spot]) for spot in missing if spot not in world.sites.loot)


def _check_room(player: Player) -> Reason | None:
    return Reason.TOO_MANY_SHIPS if 1 + len(player.progress.hangar) >= SHIPS_PER_PLAYER else None


def _add(player: Player, model: str) -> None:
    player.progress = player.progress._replace(hangar=(*player.progress.hangar, Vessel(model)))
