"""Takes up the rules and roles that operators change while a world runs, and tells its players."""

from shared.protocol import state
from shared.records import Edicts, Progress
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.movement import set_pace, start_moving
from world_shard.sim.player import Player
from world_shard.sim.story.saga import read_saga
from world_shard.sim.suit.gauges import suit_up, vitals_news
from world_shard.sim.world import World

POWERS = FLY, GOD, BUILD = "fly", "god", "build"
_SPARED_S = 15.0
"""For one whose flight is taken away to come down unhurt."""


def begin_with(world: World, edicts: Edicts, now_s: float) -> None:
    world.preset = world.rules.preset.with_rules(edicts.rules)
    world.saga = read_saga(world.rules, world.preset, world.facts.nature.seed, edicts.marks)
    world.founded_s, world.grants = now_s - edicts.clock_s, edicts.grants


def rules_for(world: World, is_admin: bool, progress: Progress) -> state.Rules:
    preset = world.preset
    powers = progress.powers if is_admin and preset.cheats else ()
    return state.Rules(
        flight=preset.flight or FLY in powers,
        free_travel=preset.free_travel,
        creative=preset.creative or BUILD in powers,
        harm=preset.harm and not preset.creative and GOD not in powers,
        pvp=preset.pvp,
        free_chat=preset.free_chat or is_admin,
        friendly_fire=preset.friendly_fire,
        free_flight=preset.free_flight,
        ship_weapons=preset.ship_weapons,
        asteroid_breaking=preset.asteroid_breaking,
        docking=preset.docking,
        pack_submissions=preset.pack_submissions,
    )


def change_rules(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if inbox.edicts is None:
        return
    old, world.preset = world.preset, world.rules.preset.with_rules(inbox.edicts.rules)
    world.saga = read_saga(world.rules, world.preset, world.facts.nature.seed, inbox.edicts.marks)
    has_changed, world.grants = world.preset != old, inbox.edicts.grants
    for player in world.players.values():
        if has_changed or player.is_admin != (player.id in inbox.edicts.admins):
            player.is_admin = player.id in inbox.edicts.admins
            review_rules(world, player)


def review_rules(world: World, player: Player) -> None:
    old, player.rules = player.rules, rules_for(world, player.is_admin, player.progress)
    if player.rules == old:
        return
    world.tell(player, player.rules)
    set_pace(world, player)
    if old.flight and not player.rules.flight:  # whoever is in the air falls from where they are
        start_moving(world, player.slot, 1.0, adrift=False)
        player.spared_s = world.now_s + _SPARED_S
    if old.harm != player.rules.harm:
        suit_up(world, player, ())
        world.tell(player, vitals_news(world, player))
