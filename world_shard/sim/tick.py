"""One tick: the ordered list of systems."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from world_shard.sim import (
    actions,
    arrivals,
    containers,
    departures,
    interest,
    movement,
    rule_changes,
    saving,
    streaming,
    windows,
)
from world_shard.sim.arms import air_support, blips, craters, explosions, flares, flight, manning, spotting
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements import fire, fluids, regrowth, sky
from world_shard.sim.life import behaviour, settlers, spawning
from world_shard.sim.social import mail, radios, trade
from world_shard.sim.space import damage, helm, hostiles, radar, rocks, salvage, traders
from world_shard.sim.story import telling
from world_shard.sim.suit import death, harm, vehicles, vitals
from world_shard.sim.vehicles import (
    carrying,
    crashes,
    descents,
    driving,
    news,
    reloading,
    upkeep,
    wrecks,
)
from world_shard.sim.world import World

Timer = Callable[[str], AbstractContextManager[object]]


def tick(world: World, inbox: Inbox, timed: Timer) -> Outbox:
    """Advance one world by one fixed step. The shell stores and sends the result."""
    outbox = Outbox()
    world.now_s = inbox.now_s
    for system in (
        saving.release_committed,  # first, so that terrain sent in this tick already holds these edits
        streaming.install_slabs,
        containers.install_containers,
        rule_changes.change_rules,
        reloading.reload_packs,
        mail.deliver_mail,
        movement.apply_early_moves,
        actions.apply_intents,
        movement.apply_late_moves,
        vehicles.carry_riders,
        driving.drive_rigs,
        crashes.crash_rigs,
        carrying.carry_loads,
        driving.carry_crews,
        descents.descend,
        manning.man_guns,  # from here to the blips no entity is added, and no rig moves or loses its crew
        flares.burn_flares,
        air_support.fly_support,
        flight.fly_rounds,
        explosions.set_off,
        explosions.burn_bodies,
        craters.work_on_blocks,
        manning.tell_gunners,
        spotting.share_marks,
        blips.show_blips,
        upkeep.keep_rigs,
        wrecks.wreck_rigs,
        helm.carry_pilots,
        rocks.scatter_rocks,
        rocks.ram_rocks,
        salvage.draw_salvage,
        hostiles.muster_hostiles,
        hostiles.fly_hostiles,
        damage.raise_shields,
        traders.move_traders,
        radar.sweep_radars,
        fluids.flow,
        fire.burn,
        regrowth.regrow,
        sky.turn_sky,
        settlers.people_settlements,
        spawning.spawn_creatures,
        behaviour.move_creatures,
        harm.land_falls,
        vitals.wear_suits,
        flight.forget_shots_of_the_dead,
        death.revive,  # after all that hurts
        arrivals.knock,
        departures.let_go,  # after moves, so that the last step is saved; after knocks, which it may take back
        arrivals.admit,
        telling.tell_story,
        trade.part_traders,
        mail.ask_for_mail,
        radios.report_radios,
        windows.slide_windows,  # after moves and arrivals: a window follows where its player ended up
        streaming.stream_terrain,
        windows.forget_unwatched,
        news.show_rigs,
        interest.show_movers,
        interest.tell_news,
        saving.save_places,
    ):
        with timed(system.__name__):
            system(world, inbox, outbox)
    world.tick += 1
    return outbox


def finish_tick(world: World, replies: Inbox, outbox: Outbox, timed: Timer) -> None:
    """Add to a tick's outbox what Postgres has made possible since. No time passes."""
    for system in (saving.release_committed, streaming.install_slabs, arrivals.admit):
        with timed(system.__name__):
            system(world, replies, outbox)
