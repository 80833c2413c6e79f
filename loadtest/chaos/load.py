"""The load that a fault strikes: fleets of bots, each audited when it ends, and the probes."""

import json
import secrets
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from loadtest.chaos.probes import Probes
from loadtest.chaos.testbed import FaultError, Json, Testbed, wait_for
from loadtest.own_cluster import STARSHARD

_LONGEST_RUN_S = 3_600
_AUDIT_S = 300
_DEEDS = "craft", "crate", "stow", "loot", "death"
_TRADERS_DEEDS = "stow", "post", "reward", "trade", "launch", "board"


class _Fleet:
    """The `starshard bots` command, just as a load tester would run it."""

    def __init__(self, testbed: Testbed, scenario: str, count: int, folder: Path) -> None:
        stem = folder / f"{scenario}-{secrets.token_hex(3)}"
        self._report, self._log = stem.with_suffix(".json"), stem.with_suffix(".log")
        flags = [f"--scenario={scenario}", f"--count={count}", f"--worlds={testbed.scale.worlds}"]
        flags += [f"--patience-s={testbed.scale.patience_s}"]
        flags += [
            f"--duration={_LONGEST_RUN_S}",
            f"--report={self._report}",
            f"--seed={testbed.random.getrandbits(31)}",
        ]
        with self._log.open("wb") as log:
            command = [*STARSHARD, "bots", *(f"--url={url}" for url in testbed.cluster.urls), *flags]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)

    def has_spawned(self) -> bool:
        if self.process.poll() is not None:
            raise FaultError(f"the fleet ended early: {self._last_line()}")
        return any(line.startswith("spawned") for line in self._log.read_text("utf-8").splitlines())

    def has_done(self, deeds: Iterable[str]) -> bool:
        """Going by its lines of progress."""
        return self.has_spawned() and all(f" {deed}" in self._last_line() for deed in deeds)

    def _last_line(self) -> str:
        return self._log.read_text("utf-8").strip().rpartition("\n")[2]

    def report(self) -> Json:
        with suppress(subprocess.TimeoutExpired, OSError, ValueError):
            code = self.process.wait(_AUDIT_S)
            return {**json.loads(self._report.read_bytes()), "passed": code == 0}
        raise FaultError(f"the fleet gave no report: {self._last_line()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Load:
    """`with load:` has it running. Afterwards it holds the fleets' reports, and the stall of each strike."""

    def __init__(self, testbed: Testbed, folder: Path) -> None:
        self._testbed, self._folder = testbed, folder
        self.reports: list[Json] = []
        self.stalls_s: list[float] = []
        self.probe_disconnects = 0

    def __enter__(self) -> Self:
        scale = self._testbed.scale
        with ExitStack() as cleanup:
            self._fleets = [_Fleet(self._testbed, name, count, self._folder) for name, count in scale.fleets.items()]
            for fleet in self._fleets:
                cleanup.callback(fleet.kill)
            wait_for(lambda: all(fleet.has_spawned() for fleet in self._fleets), "the bots to spawn", 240)
            self.probes = Probes(
                self._testbed.cluster.urls, self._await_worlds(), scale.patience_s, bool(scale.traders)
            )
            cleanup.callback(self.probes.close)
            self._testbed.spaces = self.probes.spaces
            if deeds := _DEEDS if scale.survivors else _TRADERS_DEEDS if scale.traders else ():
                self.probes.make_immortal(self._testbed.make_admin)
                wait_for(lambda: self._fleets[0].has_done(deeds), f"the fleet's first {', '.join(deeds)}")
            time.sleep(1)  # so that there are edits to lose
            self._cleanup = cleanup.pop_all()
        return self

    def _await_worlds(self) -> list[str]:
        """Traders may never be in all of theirs at once."""
        testbed, seen = self._testbed, set[str]()

        def have_all_reported() -> bool:
            if not testbed.scale.traders:
                seen.clear()
            seen.update(testbed.worlds())
            return len(seen) >= testbed.scale.busy_worlds

        wait_for(have_all_reported, "every world to report its players")
        return sorted(seen)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """Audits even after a fault has gone wrong, since what was lost is then of most interest."""
        with self._cleanup:
            if kind is KeyboardInterrupt:
                return
            self.probe_disconnects = sum(client.disconnects for client in self.probes.clients)
            for fleet in self._fleets:
                fleet.process.send_signal(signal.SIGINT)
            self.reports = [fleet.report() for fleet in self._fleets]

    @property
    def players(self) -> int:
        return sum(self._testbed.scale.fleets.values()) + len(self.probes.clients)

    @contextmanager
    def striking(self, world: str | None = None) -> Iterator[None]:
        """Times the stall that what is done inside causes, in one world or in any."""
        started_s = time.monotonic()
        yield
        self.stalls_s.append(self.probes.longest_wait_s(started_s, world))
