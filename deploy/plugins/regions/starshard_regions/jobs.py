"""Works through regions, one page of cells in a tick for all players together.

A page's edits, its undo and the job's progress are one commit, so after a failover the work goes on where it was.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from world_shard.plugins import Cell, Player, Refusal, Spot, World

PAGE_CELLS, MOST_JOBS = 256, 16
CLIP, UNDO = "clip", "undo"
"""Each player's two books. One is the job that wrote it, and a key for each page."""
_PAGE_BYTES = 64 << 10
_Entry = tuple[Any, ...] | None
"""For one cell: in a clip, its fields; in an undo, those from before and then after. None for one that was left."""


class Job(NamedTuple):
    kind: str
    player: int
    low: Spot
    size: Spot
    block: str = ""
    pages_done: int = 0
    changed: int = 0
    skipped: int = 0

    @property
    def pages(self) -> int:
        return math.ceil(math.prod(self.size) / PAGE_CELLS)

    @property
    def writes(self) -> str | None:
        return {"copy": CLIP, "undo": None}.get(self.kind, UNDO)

    def spots(self) -> list[Spot]:
        """Of its next page. y runs fastest, which keeps a page in few columns."""
        (x, y, z), (_, up, deep), first = self.low, self.size, self.pages_done * PAGE_CELLS
        numbers = range(first, min(first + PAGE_CELLS, math.prod(self.size)))
        return [(x + n // up // deep, y + n % up, z + n // up % deep) for n in numbers]


def _queue(world: World) -> list[Job]:
    return [Job(*fields) for fields in world.state.get("queue", ())]


def book(world: World, name: str, player: int) -> Job | None:
    return Job(*fields) if (fields := world.state.get(f"{name}/{player}/job")) else None


def clear_book(world: World, name: str, player: int) -> None:
    for key in world.state.keys(f"{name}/{player}/"):
        world.state.delete(key)


def require_idle(world: World, player: Player) -> None:
    if job := next((job for job in _queue(world) if job.player == player.id), None):
        raise Refusal(f"Your {job.kind} is {100 * job.pages_done // job.pages} % done. Wait, or /cancel it.")


def start(world: World, player: Player, job: Job) -> None:
    require_idle(world, player)
    if len(queue := _queue(world)) >= MOST_JOBS:
        raise Refusal("Too many regions are being worked on. Try again in a moment.")
    if job.writes:
        clear_book(world, job.writes, player.id)
        if world.state.room_bytes < _PAGE_BYTES:
            raise Refusal("The editor's memory in this world is full. /forget frees your part.")
    world.state.put("queue", [*queue, job])
    world.tell(player, f"Started: {job.kind} of {math.prod(job.size)} cells.")


def stop(world: World, player: int) -> bool:
    queue = _queue(world)
    world.state.put("queue", rest := [job for job in queue if job.player != player])
    return rest != queue


def work(world: World) -> None:
    if not (queue := _queue(world)):
        return
    job, *waiting = queue
    if job.writes and world.state.room_bytes < _PAGE_BYTES:
        _report(world, job, "Stopped, since the editor's memory in this world is full")
    elif not all([world.load(spot) for spot in job.spots()]) or (job := _do_page(world, job)).pages_done < job.pages:  # noqa: C419 (each load is to be started)
        waiting.append(job)
    else:
        _report(world, job, "Done")
        if job.kind == "undo":
            clear_book(world, UNDO, job.player)
    world.state.put("queue", waiting)


def _report(world: World, job: Job, outcome: str) -> None:
    if (player := world.player(job.player)) is not None:
        world.tell(player, f"{outcome}: {job.kind} of {job.changed} cells, {job.skipped} left alone.")


def _do_page(world: World, job: Job) -> Job:
    spots, skipped = job.spots(), 0
    entries: list[_Entry] = []
    if job.kind == "copy":
        entries = [cell if world.is_plain(cell.block) else None for cell in map(world.cell, spots)]
        skipped = entries.count(None)
    else:
        for spot, (wanted, expected) in zip(spots, _wishes(world, job, len(spots)), strict=True):
            entries.append(None)
            if wanted is None or (before := world.cell(spot)) == wanted:
                continue
            is_open = expected in (None, before) and world.is_plain(wanted.block)
            if is_open and world.set_cell(spot, wanted, by=job.player):
                entries[-1] = (*before, *wanted)
            else:
                skipped += 1
    changed = len(entries) - entries.count(None)
    done = job._replace(pages_done=job.pages_done + 1, changed=job.changed + changed, skipped=job.skipped + skipped)
    if job.writes:
        runs = [(len(list(run)), entry) for entry, run in groupby(entries)]
        world.state.put(f"{job.writes}/{job.player}/{job.pages_done}", runs)
        world.state.put(f"{job.writes}/{job.player}/job", done)
    return done


def _wishes(world: World, job: Job, count: int) -> Sequence[tuple[Cell | None, Cell | None]]:
    """For each cell of the page, what it is to become, and what it must still be for that."""
    if job.kind == "fill":
        return [(Cell(job.block), None)] * count
    runs = world.state.get(f"{UNDO if job.kind == 'undo' else CLIP}/{job.player}/{job.pages_done}", [(count, None)])
    wishes: list[tuple[Cell | None, Cell | None]] = []
    for length, fields in runs:
        first, second = (Cell(*part) if part else None for part in ((fields or ())[:5], (fields or ())[5:]))
        wishes += [(first, second)] * length
    return wishes
