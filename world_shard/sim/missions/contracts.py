"""The deliveries that every mission board has for each player. They are drawn, not stored, until one is taken."""

from shared.cells import Stack
from shared.geometry import Spot
from shared.letters import Goal
from shared.protocol.limits import CONTRACTS_PER_BOARD, JOBS_PER_PLAYER
from shared.protocol.reasons import Reason
from shared.protocol.social import Contracts, ReadBoard, TakeContract
from shared.records import Address, Job
from world_shard.sim.access import Verdict
from world_shard.sim.missions.goals import check_this_board
from world_shard.sim.player import Player
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.world import World


def read_board(world: World, player: Player, intent: ReadBoard) -> Verdict:
    if verdict := _check_board(world, player, board := world.torus.wrap_spot(*intent.at)):
        return verdict
    _show(world, player, board)
    return None


def take_contract(world: World, player: Player, intent: TakeContract) -> Verdict:
    if verdict := _check_board(world, player, board := world.torus.wrap_spot(*intent.at)):
        return verdict
    progress, offers = player.progress, _offers(world, player, board)
    if (place := next((n for n, job in enumerate(offers) if job.key == intent.contract), None)) is None:
        return Reason.MISSION_CLOSED
    if len(progress.jobs) >= JOBS_PER_PLAYER:
        return Reason.TOO_MANY_JOBS
    taken = tuple(count + (n == place) for n, count in enumerate(_taken(player)))
    player.progress = progress._replace(jobs=(*progress.jobs, offers[place]), contracts_taken=taken)
    note_deed(world, player, "deal")
    _show(world, player, board)
    return None


def _check_board(world: World, player: Player, spot: Spot) -> Verdict:
    """One in a ship has none: it would not be there to hand them in at."""
    return Reason.NEEDS_BOARD if world.ships.part_of(spot) else check_this_board(world, player, spot)


def _taken(player: Player) -> tuple[int, ...]:
    return (*player.progress.contracts_taken, *[0] * CONTRACTS_PER_BOARD)[:CONTRACTS_PER_BOARD]


def _offers(world: World, player: Player, board: Spot) -> list[Job]:
    kinds, offers = sorted(world.rules.content.contracts.values(), key=lambda kind: kind.key), []
    for place, count in enumerate(_taken(player) if kinds else ()):
        dice = world.sites.dice(f"contract/{player.id}/{place}/{count}", board)
        kind = dice.pick(kinds[place::CONTRACTS_PER_BOARD] or kinds)  # so that the three differ
        paid = dice.integer(*kind.pay_count)
        goal = Goal("deliver", kind.wants, paid * kind.rate + dice.integer(0, kind.spread))
        where = Address(world.facts.id, board)
        offers.append(
            Job(f"contract.{place}.{count}", "", "", "", (goal,), (Stack(kind.pays, paid),), (0,), None, where)
        )
    return offers


def _show(world: World, player: Player, board: Spot) -> None:
    offers = tuple((job.key, *job.objectives[0][1:], *job.rewards[0][:2]) for job in _offers(world, player, board))
    world.tell_once_stored(player, Contracts(board, offers))
