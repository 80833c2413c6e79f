"""One tick: the ordered list of systems, and which of them each intent goes to."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from shared.protocol import arms, intents, rigs, social, space, story
from shared.protocol.reasons import Reason
from world_shard.sim import (
    arrivals,
    commands,
    containers,
    crafting,
    departures,
    fittings,
    interest,
    landmarks,
    mining,
    movement,
    ordering,
    placing,
    research,
    rule_changes,
    saving,
    stacks,
    streaming,
    travel,
    windows,
)
from world_shard.sim.arms import air_support, blips, craters, explosions, flares, flight, manning, spotting, throwing
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.elements import fire, fluids, regrowth, sky
from world_shard.sim.life import behaviour, combat, settlers, spawning, taming
from world_shard.sim.missions import contracts, fixed, jobs, posting
from world_shard.sim.ship import calling, fitting, fleet
from world_shard.sim.social import alliances, mail, radios, trade
from world_shard.sim.space import damage, docking, gunnery, helm, hostiles, radar, rocks, salvage, traders, voyages
from world_shard.sim.story import relics, telling, tutorial
from world_shard.sim.suit import beaming, death, gadgets, harm, switches, vehicles, vitals
from world_shard.sim.vehicles import (
    boarding,
    carrying,
    crashes,
    deploying,
    descents,
    driving,
    flipping,
    news,
    reloading,
    tending,
    upkeep,
    wrecks,
)
from world_shard.sim.world import World

Timer = Callable[[str], AbstractContextManager[object]]

ACTIONS: ordering.Actions = {
    intents.StartMining: mining.start_mining,
    intents.Mine: mining.mine,
    intents.Place: placing.place,
    intents.MoveStack: stacks.move_stack,
    intents.Restyle: stacks.restyle,
    intents.Discard: stacks.discard,
    intents.Craft: crafting.craft,
    intents.Disassemble: crafting.disassemble,
    intents.Scan: research.scan,
    intents.Research: research.research,
    intents.Open: containers.open_container,
    intents.Stow: containers.stow,
    intents.Loot: containers.loot,
    intents.Label: landmarks.label,
    intents.Use: fittings.use,
    intents.Activate: gadgets.activate,
    intents.Attack: combat.attack,
    intents.ScanCreature: research.scan_creature,
    intents.Tame: taming.tame,
    intents.Talk: settlers.talk,
    intents.Ride: vehicles.ride,
    intents.CallShip: calling.call_ship,
    intents.Recall: beaming.recall,
    intents.Beam: beaming.beam,
    intents.Mission: fixed.take_step,
    social.Post: posting.post,
    social.Withdraw: posting.withdraw,
    social.TakeJob: jobs.take_job,
    social.EndJob: jobs.end_job,
    social.ReadBoard: contracts.read_board,
    social.TakeContract: contracts.take_contract,
    social.AskTrade: trade.ask_trade,
    social.Offer: trade.offer,
    social.ConfirmTrade: trade.confirm,
    social.EndTrade: trade.end_trade,
    social.Ally: alliances.ally,
    space.Launch: voyages.launch,
    space.Land: voyages.land,
    space.Jump: voyages.jump,
    space.Helm: helm.helm,
    space.Moor: helm.moor,
    space.Fire: gunnery.fire,
    space.Tow: salvage.tow,
    space.Dock: docking.dock,
    space.Refit: fitting.refit,
    space.Repair: fitting.repair,
    space.BuildShip: fleet.build_ship,
    space.SwitchShip: fleet.switch_ship,
    space.ClaimWreck: fleet.claim_wreck,
    rigs.Deploy: deploying.deploy,
    rigs.Board: boarding.board,
    rigs.Alight: descents.alight,
    rigs.Tend: tending.tend,
    rigs.Haul: tending.haul,
    arms.Throw: throwing.throw,
    story.Examine: relics.examine,
    story.Argue: relics.argue,
    story.Tutor: tutorial.tutor,
    intents.Command: commands.command,
    intents.Travel: travel.travel,
    intents.Unsupported: lambda *_: Reason.UNSUPPORTED,
}
REACTIONS: ordering.Reactions = {
    intents.Pull: windows.pull,
    intents.Report: streaming.report,
    intents.Switch: switches.switch,
    rigs.Steer: driving.steer,
    rigs.Flip: flipping.flip,
    arms.Arm: manning.arm,
    arms.Spot: spotting.use_rangefinder,
}


def apply_intents(world: World, inbox: Inbox, outbox: Outbox) -> None:
    ordering.receive(world, inbox, outbox, REACTIONS)
    if world.plugins is None:
        ordering.act(world, ACTIONS)
    else:
        world.plugins.act()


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
        apply_intents,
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
