"""Takes up the rules that operators change while a world runs, and tells its players."""

from shared.protocol import codec, state
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.movement import start_moving
from world_shard.sim.world import World


def current_rules(world: World) -> state.Rules:
    return state.Rules(world.preset.flight, world.preset.free_travel)


def change_rules(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if inbox.rules is None or (preset := world.rules.preset.with_rules(inbox.rules)) == world.preset:
        return
    grounded, world.preset = world.preset.flight and not preset.flight, preset
    news = codec.encode(current_rules(world))
    for slot in world.players:
        outbox.send_encoded(slot, news)
        if grounded:  # whoever is in the air falls from where they are
            start_moving(world, slot, 1.0, adrift=False)
