"""The chat commands that need no world: rules, discipline and missions. They are admins', and are audited."""

import asyncio
import re
import uuid
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pydantic import ValidationError

from gateway.guest import Guest
from gateway.missions.author import Author
from gateway.moderation import Moderation
from gateway.rule_changes import NO_VEHICLES, RULE_CHOICES, RuleChanges
from shared.content.presets import RuleValue
from shared.durations import duration_s
from shared.names import clean_name, is_printable, name_key
from shared.protocol import limits, state
from shared.protocol.ground import Reply
from shared.protocol.intents import Say
from shared.protocol.reasons import Reason
from shared.protocol.usages import HELP, USAGES
from shared.store.admin_acts import Attempt, note_attempt, note_status
from shared.store.bans import add_ban, lift_ban, list_bans
from shared.store.database import Database, StoreAwayError
from shared.store.history import find_accounts
from shared.store.own_postings import MissionsClashError, publish_posting
from shared.store.policy import change_policy
from shared.store.standing import mute
from shared.tasks import spawn

_DONE = Reply("reply.done")
_OPEN_RULES = {"vehicle_damage": ("0 … 100",), "disabled_vehicles": ("id, id, …", NO_VEHICLES)}
_LONGEST_S = 1e10
_AT_ONCE = 4


class _Target(NamedTuple):
    player: int
    name: str
    duration_s: float | None
    note: str


def _in_words(value: RuleValue) -> str:
    if isinstance(value, str):
        return value or NO_VEHICLES
    return ("off", "on")[value] if isinstance(value, bool) else f"{value:g}"


class ChatCommands:
    def __init__(self, database: Database, moderation: Moderation, author: Author) -> None:
        self._database, self._moderation, self._author = database, moderation, author
        self._running: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()
        self._penalties: dict[str, Callable[[_Target], Awaitable[object]]] = {
            "mute": lambda target: mute(database, target.player, target.duration_s),
            "unmute": lambda target: mute(database, target.player, 0),
            "ban": lambda target: add_ban(database, name_key(target.name), None, target.note, target.duration_s),
            "unban": self._unban,
        }

    def take(self, guest: Guest, line: str) -> None:
        guest.connection.allowance -= limits.COMMAND_COST
        command, _, rest = " ".join(line.split()).removeprefix("/").partition(" ")
        if len(line) > limits.CHAT_CHARACTERS or not is_printable(rest):
            guest.connection.send(state.Notice(Say.NAME, Reason.BAD_TEXT))
        elif (command := command.lower()) not in USAGES:
            guest.connection.send(HELP)
        elif command == "rule" and not rest:
            guest.connection.send(self._rules())
        elif not guest.is_admin:
            guest.connection.send(state.Notice(Say.NAME, Reason.ADMINS_ONLY))
        elif len(self._running) >= _AT_ONCE:
            guest.connection.send(state.Notice(Say.NAME, Reason.SERVER_BUSY))
        else:
            spawn(self._running, self._answer(guest, command, rest))

    async def _answer(self, guest: Guest, command: str, rest: str) -> None:
        try:
            if command == "mission":  # out of turn, so that no kick waits for the model
                reply = await self._mission(guest, rest)
            else:
                async with self._in_order:
                    if command == "rule":
                        reply = await self._change_rule(guest, rest)
                    else:
                        reply = await self._discipline(guest, command, rest)
        except StoreAwayError:
            reply = Reply("reply.store_away")
        guest.connection.send(reply)

    def _rules(self) -> Reply:
        rules = self._moderation.rules.model_dump(include=set(RuleChanges.model_fields))
        return Reply("reply.rules", (", ".join(f"{name} {_in_words(value)}" for name, value in rules.items()),))

    async def _change_rule(self, guest: Guest, rest: str) -> Reply:
        typed, *value = rest.lower().replace("=", " ", 1).split(maxsplit=1) or [""]
        if not value:
            return Reply("reply.usage", (USAGES["rule"],))
        if (name := typed.replace("-", "_")) not in RuleChanges.model_fields:
            return Reply("reply.unknown_rule", (name,))
        try:
            given = value[0].replace("-", "_") if name in RULE_CHOICES else value[0]
            rules = RuleChanges.model_validate({name: given}).model_dump(exclude_unset=True)
        except ValidationError:
            values = " | ".join((RULE_CHOICES | _OPEN_RULES).get(name, ("on", "off")))
            return Reply("reply.usage", (f"/rule {name} {values}",))
        attempt = await self._note(guest, "rule", rest)
        await change_policy(self._database, rules=rules)
        await self._moderation.announce_change()
        await note_status(self._database, attempt, 200)
        return self._rules()

    async def _mission(self, guest: Guest, rest: str) -> Reply:
        is_publishing = rest.lower().split()[:1] == ["publish"]
        if is_publishing and not re.fullmatch(r"\S+ [0-9]{1,18}", rest):
            return Reply("reply.usage", ("/mission publish id",))
        attempt = await self._note(guest, "mission", rest)
        reply, status = await (self._publish(int(rest.split()[1])) if is_publishing else self._generate(guest, rest))
        await note_status(self._database, attempt, status)
        return reply

    async def _publish(self, posting: int) -> tuple[Reply, int]:
        is_there = await publish_posting(self._database, posting)
        return (_DONE, 200) if is_there else (Reply("reply.unknown_mission", (str(posting),)), 404)

    async def _generate(self, guest: Guest, wish: str) -> tuple[Reply, int]:
        try:
            posting, brief, why = await self._author.write(wish)
        except MissionsClashError as error:
            return Reply("reply.mission_refused", (str(error),)), 409
        guest.connection.send(Reply("reply.mission_by_template", (why,)) if why else Reply("reply.mission_by_model"))
        goals = ", ".join(f"{kind} {amount} {target}" for kind, target, amount in brief.objectives)
        terms = f"{goals} → " + ", ".join(f"{stack.amount} {stack.item}" for stack in brief.rewards)
        key = "reply.mission_draft" if brief.is_draft else "reply.mission_published"
        return Reply(key, (str(posting), brief.title, terms)), 200

    async def _discipline(self, guest: Guest, command: str, rest: str) -> Reply:
        whom, _, note = map(str.strip, rest.partition(":"))
        if not whom:
            return Reply("reply.usage", (USAGES[command],))
        if (target := await self._find(whom, note, is_timed=command in ("mute", "ban"))) is None:
            return Reply("reply.unknown_player", (whom,))
        attempt, reply = await self._note(guest, command, rest, target.name), _DONE
        if command != "kick":
            await self._penalties[command](target)
            await self._moderation.announce_change()
        elif not await self._moderation.kick(target.name, note):
            reply = Reply("reply.not_online", (target.name,))
        await note_status(self._database, attempt, 200 if reply is _DONE else 404)
        return reply

    async def _find(self, typed: str, note: str, is_timed: bool) -> _Target | None:
        """A name may hold spaces, and end in what looks like a duration. The longest reading wins."""
        readings: list[tuple[str, float | None]] = [(typed, None)]
        words = typed.split()
        for cut in range(len(words) - 1, 0, -1) if is_timed else ():
            if span_s := duration_s(" ".join(words[cut:])):
                readings.append((" ".join(words[:cut]), min(span_s, _LONGEST_S)))
        spans_s = {name_key(name): span_s for name, span_s in readings if clean_name(name)}
        found = await find_accounts(self._database, spans_s)
        return next((_Target(*found[key], span_s, note) for key, span_s in spans_s.items() if key in found), None)

    async def _unban(self, target: _Target) -> None:
        for ban in await list_bans(self._database):
            if ban.name == name_key(target.name):
                await lift_ban(self._database, ban.id)

    async def _note(self, guest: Guest, command: str, rest: str, *others: str) -> Attempt:
        """As a world notes its commands."""
        by, about = guest.login.name, sorted(set(map(name_key, (guest.login.name, *others))))
        attempt = Attempt(uuid.uuid4(), "(chat)", guest.world, "CHAT", f"/{command}", f"{by}: /{command} {rest}", about)
        await note_attempt(self._database, attempt)
        return attempt
