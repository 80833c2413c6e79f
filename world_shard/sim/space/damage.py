"""What a ship's shield and hull take, and how the shield comes back."""

from shared.cells import AIR
from shared.protocol.limits import TICKS_PER_S
from shared.protocol.space import ShipLost
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.suit.harm import is_mortal
from world_shard.sim.travel import depart
from world_shard.sim.world import World

UNDER_FIRE_S = 5.0
"""For this long after a hit the shield stays as it is, and the map takes the ship nowhere."""
_WRECKED_SHARE = 0.4


def strike(world: World, player: Player, damage: float, by: str) -> float:
    """Not for a player whose intent is being applied. Returns the share of the hull that is left."""
    outfit, ship = world.outfit_of(player), player.progress.ship
    if is_mortal(world, player):
        player.hands.under_fire_s = world.now_s + UNDER_FIRE_S
        damage *= 1 - outfit.evasion
        absorbed = min(damage, max(outfit.shield - ship.drain, 0))
        ship = ship._replace(drain=round(ship.drain + absorbed, 2), damage=round(ship.damage + damage - absorbed, 2))
        with changing(world, player, ShipLost.NAME):
            player.progress = player.progress._replace(ship=ship)
            if ship.damage >= outfit.hull:
                _lose(world, player, by)
    return max(1 - ship.damage / outfit.hull, 0.0)


def _lose(world: World, player: Player, by: str) -> None:
    """The hold and what the owner has built in are kept."""
    model, chart = world.model_of(player), world.rules.chart
    player.progress = player.progress.with_ship(damage=0.0, drain=0.0)
    if not world.preset.keep_ship:
        plating = [at for at in model.plan.plating if at not in model.changed]
        gaps = world.dice.sample(plating, min(round(_WRECKED_SHARE * len(model.plan.plating)), len(plating)))
        player.progress = player.progress.with_ship(
            edits=model.edits_with(dict.fromkeys(gaps, AIR)), is_wrecked=bool(gaps)
        )
    world.tell_once_stored(player, ShipLost(by, player.progress.ship.is_wrecked))
    world.tally["ships_lost"] += 1
    visited = (chart.worlds.get(key) for key, _ in reversed(player.progress.visited))
    depart(world, player, next((body.id for body in visited if body and body.pad_count), chart.home))


def raise_shields(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for slot in range(world.tick % TICKS_PER_S, len(world.entities.records) * world.is_space, TICKS_PER_S):
        player = world.players.get(slot)
        if (
            player
            and player.progress.ship.drain
            and player.final_place is None
            and world.now_s >= player.hands.under_fire_s
        ):
            with changing(world, player, ShipLost.NAME):
                drain = max(player.progress.ship.drain - world.outfit_of(player).regain, 0.0)
                player.progress = player.progress.with_ship(drain=drain)
