"""Calls hooks, names those that throw or are slow, and has one that keeps at it rest."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import structlog

from world_shard.hosting.registry import Hook, Registry
from world_shard.hosting.stage import NotLoaded
from world_shard.hosting.traces import KEPT_S, Trace
from world_shard.hosting.watchdog import Overdue, watchdog
from world_shard.plugins import Refusal

SLOW_S = 0.025
MOST_FAILURES, REST_S, LONG_REST_S = 5, 60.0, 600.0
MOST_DEATHS = 2
"""One may be chance: a shard that is killed for another reason is in some hook now and then."""
_SHARE, _MOST_DEBT_S = 0.5, 2.0
"""A hook may take this share of the time, and run this far ahead of it."""
log = structlog.get_logger()


class Failed(Exception):
    """The hook has thrown, been interrupted, or waited in vain for terrain."""


class Resting(Failed):
    """The hook was not called."""


@dataclass(slots=True)
class _Conduct:
    label: bytes
    failures_s: deque[float] = field(default_factory=lambda: deque(maxlen=MOST_FAILURES))
    debt_s: float = 0.0
    called_s: float = -math.inf
    warned_s: float = -math.inf
    rests_until_s: float = -math.inf


class Supervisor:
    def __init__(self, world: str, plugins: Iterable[Registry], trace: Trace, now_s: Callable[[], float]) -> None:
        """now_s: the tick's clock."""
        self._trace, self._now_s, self._log = trace, now_s, log.bind(world=world)
        self._totals: dict[str, float] = defaultdict(float)
        self._conduct: dict[Hook, _Conduct] = {}
        for plugin in plugins:
            self._totals |= {f"plugin_{stat}.{plugin.name}": 0 for stat in ("s", "failures", "slow")}
            for hook in plugin.hooks:
                self._conduct[hook] = _Conduct(f"{plugin.name} {plugin.version} {hook.name}".encode()[:199])

    def blame_deaths(self) -> None:
        for hook, conduct in self._conduct.items():
            if deaths := self._trace.deaths[conduct.label]:
                self._log.error("a shard ended in a plugin", plugin=hook.plugin, hook=hook.name, times=deaths)
                self._totals[f"plugin_failures.{hook.plugin}"] += deaths
            if deaths >= MOST_DEATHS:
                self._rest(hook, KEPT_S, "shards end in it")

    def call(self, hook: Hook, run: Callable[[], object]) -> None:
        """Raises only Failed, Refusal and NotLoaded."""
        conduct = self._conduct[hook]
        if self._now_s() < conduct.rests_until_s:
            raise Resting
        started_s = time.perf_counter()
        self._trace.enter(conduct.label)
        try:
            watchdog().call(run)
        except (Refusal, NotLoaded):
            raise
        except BaseException as error:
            self._fail(hook, error)
            raise Failed from None
        finally:
            self._trace.leave()
            self._charge(hook, time.perf_counter() - started_s)

    def _fail(self, hook: Hook, error: BaseException) -> None:
        self._log.error("plugin failed", plugin=hook.plugin, hook=hook.name, exc_info=error)
        self._totals[f"plugin_failures.{hook.plugin}"] += 1
        (failures_s := self._conduct[hook].failures_s).append(self._now_s())
        if isinstance(error, Overdue):
            self._rest(hook, LONG_REST_S, "it did not return")
        elif len(failures_s) == MOST_FAILURES and failures_s[-1] - failures_s[0] < REST_S:
            self._rest(hook, REST_S, "it keeps throwing")

    def _charge(self, hook: Hook, took_s: float) -> None:
        conduct, now_s = self._conduct[hook], self._now_s()
        self._totals[f"plugin_s.{hook.plugin}"] += took_s
        repaid_s, conduct.called_s = (now_s - conduct.called_s) * _SHARE, now_s
        conduct.debt_s = max(conduct.debt_s - repaid_s, 0) + min(took_s, _MOST_DEBT_S / 2)
        if took_s > SLOW_S:
            self._totals[f"plugin_slow.{hook.plugin}"] += 1
            if now_s - conduct.warned_s > REST_S:
                conduct.warned_s = now_s
                self._log.warning("plugin is slow", plugin=hook.plugin, hook=hook.name, took_ms=round(took_s * 1000))
        if conduct.debt_s > _MOST_DEBT_S and now_s >= conduct.rests_until_s:
            self._rest(hook, REST_S, "it takes most of the time")

    def _rest(self, hook: Hook, for_s: float, cause: str) -> None:
        self._log.error("plugin rests", plugin=hook.plugin, hook=hook.name, for_s=for_s, cause=cause)
        self._conduct[hook].rests_until_s = self._now_s() + for_s

    def resting(self, plugin: Registry) -> int:
        return sum(self._now_s() < self._conduct[hook].rests_until_s for hook in plugin.hooks)

    def stats(self) -> dict[str, float]:
        return {key: round(total, 4) for key, total in self._totals.items()}
