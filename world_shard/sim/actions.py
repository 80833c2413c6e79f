"""Which system each intent goes to."""

from shared.protocol import arms, intents, rigs, social, space, story
from shared.protocol.reasons import Reason
from world_shard.sim import (
    commands,
    containers,
    crafting,
    fittings,
    landmarks,
    mining,
    ordering,
    placing,
    research,
    stacks,
    streaming,
    travel,
    windows,
)
from world_shard.sim.arms import manning, spotting, throwing
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.life import combat, settlers, taming
from world_shard.sim.missions import contracts, fixed, jobs, posting
from world_shard.sim.ship import calling, fitting, fleet
from world_shard.sim.social import alliances, trade
from world_shard.sim.space import docking, gunnery, helm, salvage, voyages
from world_shard.sim.story import relics, tutorial
from world_shard.sim.suit import beaming, gadgets, switches, vehicles
from world_shard.sim.vehicles import (
    boarding,
    cargo,
    deploying,
    descents,
    driving,
    flipping,
    tending,
)
from world_shard.sim.world import World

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
    rigs.Haul: cargo.haul,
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
