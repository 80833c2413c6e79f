"""Has jobs on the packs done by a process of their own, so that no player waits on them."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
import structlog

from gateway.packs.changing import recompile
from gateway.packs.compiling import release_stamp
from gateway.packs.jobs import Done, Failed, Job, Order, Recompile, Submit
from shared.settings import Settings
from shared.store.database import Database, StoreAwayError
from shared.store.pack_changes import LONGEST_CHANGE_S
from shared.store.packs import read_stamp

_LONGEST_CHECK_S, _POLL_S, _PATIENCE_S = 120, 10, 1_800
_ROOT = Path(__file__).parents[2]
_PIPE = asyncio.subprocess.PIPE
_decode = msgspec.json.Decoder(Done | Failed).decode
log = structlog.get_logger()


class Workshop:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._operators, self._players = asyncio.Lock(), asyncio.Lock()

    async def found(self) -> None:
        """Gives a new galaxy its first generation, before there are players."""
        if await read_stamp(self._database) is None:
            await recompile(self._database)

    async def keep_compiled(self) -> None:
        """For this release. Until then worlds run what there is.

        After the first time it lets another release's generation stand for a while: that release may be about to take
        over, or may have been withdrawn.
        """
        patience_s = None
        while True:
            with suppress(StoreAwayError):
                is_stale = await read_stamp(self._database, patience_s) not in (None, release_stamp())
                if is_stale and isinstance(outcome := await self.do(Recompile()), Failed):
                    log.warning("the packs were not compiled for this release", cause=outcome.detail)
                    if outcome.status != 503:
                        return
                else:
                    patience_s = _PATIENCE_S
            await asyncio.sleep(_POLL_S)

    async def do(self, job: Job) -> Done | Failed:
        settings, is_players = self._settings, isinstance(job, Submit)
        assert settings.postgres_url is not None
        sizes = settings.packs_mib << 20, settings.submission_mib << 20, settings.submissions_mib << 20
        order = Order(job, settings.postgres_url.get_secret_value(), settings.postgres_pooler, *sizes)
        async with self._players if is_players else self._operators:
            outcome = await _run(order, _LONGEST_CHECK_S if is_players else LONGEST_CHANGE_S)
        if isinstance(outcome, Done) and outcome.generation:
            about = {"pack": outcome.label.id, "hash": outcome.label.hash} if outcome.label else {}
            log.info("packs changed", by=type(job).__name__.lower(), generation=outcome.generation, **about)
        return outcome


async def _run(order: Order, timeout_s: float) -> Done | Failed:
    """The order goes by pipe, since it holds a password."""
    command, env = (sys.executable, "-m", "gateway.packs.worker"), os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    worker = await asyncio.create_subprocess_exec(*command, stdin=_PIPE, stdout=_PIPE, stderr=_PIPE, cwd=_ROOT, env=env)
    try:
        told, trace = await asyncio.wait_for(worker.communicate(msgspec.json.encode(order)), timeout_s)
    except TimeoutError:
        return Failed(400, f"it was not loaded within {timeout_s:g} s")
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
    if worker.returncode:
        log.error("the packs' worker failed", code=worker.returncode, trace=trace.decode(errors="replace")[-4_000:])
        return Failed(500, "loading was cut short, perhaps for lack of memory; the gateway's log has more")
    outcome: Done | Failed = _decode(told)
    return outcome
