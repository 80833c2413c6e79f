"""One world's plugins: where their hooks come in a tick, and how what a hook has staged becomes real."""

import json
from collections.abc import Callable, Coroutine, Generator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from msgspec.structs import asdict

from shared.names import is_printable, name_key
from shared.protocol.intents import Command
from shared.protocol.reasons import Reason
from shared.protocol.registry import NumberedIntent
from shared.records import Cheat
from world_shard import plugins
from world_shard.hosting.lockers import WARD, Draft, Locker
from world_shard.hosting.registry import Hook, Registry
from world_shard.hosting.stage import NotLoaded, Stage, reply_of, view_of
from world_shard.hosting.supervision import Failed, Resting, Supervisor
from world_shard.hosting.traces import Trace
from world_shard.sim import commands, ordering
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.actions import ACTIONS
from world_shard.sim.elements.stirring import alter
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.wards import Ward
from world_shard.sim.world import World

COMMANDS_PER_S, COMMAND_BURST = 4, 32
LOADING_S = 10.0
"""How long an intent waits for the terrain that a hook reads."""
_MOST_UNSAVED = 5_000
"""Edits, notes or lines that may wait on Postgres before commands and systems pause."""
_PACE = "plugin command"
Action = Callable[[World, Player, Any], Verdict]


class Host:
    def __init__(self, world: World, loaded: Sequence[Registry], trace: Trace) -> None:
        self._world, self._plugins = world, loaded
        self._supervisor = Supervisor(world.facts.id, loaded, trace, lambda: world.now_s)
        self._lockers = {plugin.name: Locker() for plugin in loaded}
        self._block_keys = {number: key for key, number in world.rules.block_ids.items()}
        self._commands = {name: hook for plugin in loaded for name, hook in plugin.commands.items()}
        self._systems = [hook for plugin in loaded for hook in plugin.systems]
        self._is_restored = self._has_begun = False
        self._due: dict[Hook, None] = {}
        self._actions: dict[Any, Action] = {**ACTIONS, Command: self._command}
        for kind, action in self._actions.items():
            guards = [hook for plugin in loaded for hook in plugin.guards if kind in hook.intents]
            watchers = [hook for plugin in loaded for hook in plugin.watchers if kind in hook.intents]
            if guards or watchers:
                self._actions[kind] = partial(self._surround, guards, action, watchers)

    def restore(self, notes: Mapping[str, Any]) -> None:
        """The notes of a plugin that is not chosen stay in Postgres, untouched."""
        for note, text in notes.items():
            if note.startswith("plugin/") and (parts := note.split("/", 2))[1] in self._lockers:
                self._lockers[parts[1]].set(parts[2], text)
                if parts[2].startswith(WARD):
                    low, size, allowed, *_ = json.loads(text)
                    self._world.wards.put(note, Ward((*low,), (*size,), frozenset(allowed)))
        self._is_restored = True

    def act(self) -> None:
        if not self._is_restored:
            return  # and nobody has been let in
        if not self._has_begun:
            self._has_begun = True
            self._supervisor.blame_deaths()
        ordering.act(self._world, self._actions)
        self._due |= {hook: None for hook in self._systems if not self._world.tick % hook.every_ticks}
        for hook in list(self._due):
            if self._is_behind():
                break
            with suppress(NotLoaded):
                with suppress(Failed, plugins.Refusal):
                    self._call(hook, None)
                del self._due[hook]

    def stats(self) -> dict[str, float]:
        stats = self._supervisor.stats()
        for plugin in self._plugins:
            stats[f"plugin_broken.{plugin.name}"] = int(bool(plugin.problem))
            stats[f"plugin_resting.{plugin.name}"] = self._supervisor.resting(plugin)
            stats[f"plugin_bytes.{plugin.name}"] = self._lockers[plugin.name].size_bytes
        return stats

    def _is_behind(self) -> bool:
        unsaved = self._world.unsaved
        return max(len(unsaved.changes), len(unsaved.notes), len(unsaved.held)) > _MOST_UNSAVED

    def _command(self, world: World, player: Player, intent: Command) -> Verdict:
        name, words = commands.split(intent.text)
        if (hook := self._commands.get(name)) is None:
            verdict = commands.command(world, player, intent)
            if name == "help" or verdict is Reason.UNSUPPORTED:
                self._list_commands(player)
            return verdict
        if not view_of(world, player).may(hook.permission):
            return Reason.ADMINS_ONLY if hook.permission == plugins.ADMINS else Reason.NEEDS_PERMISSION
        if not is_printable(words):
            return Reason.BAD_TEXT
        if self._is_behind():
            return LATER
        paced_s = max(player.hands.ready_s.get(_PACE, 0.0), world.now_s - COMMAND_BURST / COMMANDS_PER_S)
        if (paced_s := paced_s + 1 / COMMANDS_PER_S) > world.now_s:
            return Reason.TOO_FAST
        try:
            verdict = self._ask(hook, player, words)
        except Failed:
            verdict = Reason.PLUGIN_FAILED
        if verdict is not LATER:
            player.hands.ready_s[_PACE] = paced_s
        if verdict is None:
            line = f"{player.name}: /{name} {words}".strip()
            world.unsaved.cheats.append(Cheat(f"/{name}", line, [name_key(player.name)]))
        return verdict

    def _list_commands(self, player: Player) -> None:
        viewed = view_of(self._world, player)
        for hook in self._commands.values():
            if viewed.may(hook.permission):
                self._world.tell_once_stored(player, reply_of(hook.usage))

    def _surround(
        self, guards: list[Hook], run: Action, watchers: list[Hook], world: World, player: Player, sent: NumberedIntent
    ) -> Verdict:
        fields = {name: value for name, value in asdict(sent).items() if name not in ("seq", "world")}
        spot = world.torus.wrap_spot(fields["x"], fields["y"], fields["z"]) if "z" in fields else None
        for hook in guards:
            try:
                seen = plugins.Intent(sent.NAME, dict(fields), spot)
                if (verdict := self._ask(hook, player, seen, is_writable=False)) is not None:
                    return verdict
            except Failed as failure:
                if not player.is_admin and (hook.fail_closed or not isinstance(failure, Resting)):
                    return Reason.PLUGIN_FAILED
        if (verdict := run(world, player, sent)) is None:
            for hook in watchers:
                with suppress(Failed, plugins.Refusal, NotLoaded):
                    self._call(hook, player, plugins.Intent(sent.NAME, dict(fields), spot))
        return verdict

    def _ask(self, hook: Hook, player: Player, subject: object, is_writable: bool = True) -> Verdict:
        """Raises Failed."""
        world, hands = self._world, player.hands
        try:
            self._call(hook, player, subject, is_writable=is_writable)
        except plugins.Refusal as refusal:
            world.tell_once_stored(player, refusal.args[0])
            return Reason.PLUGIN_REFUSED
        except NotLoaded:
            if hands.plugin_wait[0] != player.numbering.applied:
                hands.plugin_wait = player.numbering.applied, world.now_s + LOADING_S
            if world.now_s >= hands.plugin_wait[1]:
                raise Failed from None
            return LATER
        return None

    def _call(self, hook: Hook, actor: Player | None, *subject: object, is_writable: bool = True) -> None:
        stage = Stage(self._world, self._block_keys, Draft(self._lockers[hook.plugin], is_writable))
        arguments = () if actor is None else (view_of(self._world, actor), *subject)
        try:
            self._supervisor.call(hook, partial(_run, hook, stage, arguments))
        finally:
            stage.state.is_writable = False
        self._apply(hook.plugin, stage, actor)

    def _apply(self, plugin: str, stage: Stage, actor: Player | None) -> None:
        """Nothing here can fail, since the stage has checked it all."""
        world = self._world
        for key, text in stage.state.changes.items():
            self._lockers[plugin].set(key, text)
            world.unsaved.notes[f"plugin/{plugin}/{key}"] = text
        for key, ward in stage.wards.items():
            world.wards.put(f"plugin/{plugin}/{key}", ward)
        for spot, (cell, by) in stage.cells.items():
            if cell != world.terrain.cell(spot):
                alter(world, spot, cell, by)
        for player, slots in stage.inventories.items():
            # What becomes of the actor's inventory is recorded with their intent.
            with nullcontext() if player is actor else changing(world, player, f"plugin:{plugin}"):
                player.inventory = slots
        for player, reply in stage.lines:
            world.tell_once_stored(player, reply)


def _run(hook: Hook, world: plugins.World, arguments: tuple[object, ...]) -> None:
    try:
        result = hook.run(world, *arguments)
    except plugins.Refusal as refusal:
        refusal.args = (reply_of(refusal.words),)  # here, since even turning them into text runs the plugin's code
        raise
    if isinstance(result, Coroutine | Generator):
        result.close()
        raise TypeError("a hook is a plain function, with no `async` and no `yield`")
