"""Wires a gateway together and runs it until it is told to stop."""

import asyncio
import gc
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import structlog
import uvicorn
from fastapi import APIRouter

from gateway.admin.app import build_app
from gateway.admin.discipline import discipline_routes
from gateway.admin.history import history_routes
from gateway.admin.missions import mission_routes
from gateway.admin.overview import overview_routes
from gateway.admin.packs import pack_routes
from gateway.admin.placement import placement_routes
from gateway.admin.players import player_routes
from gateway.admin.plugins import plugin_routes
from gateway.admin.policy import policy_routes
from gateway.admin.records import record_routes
from gateway.admin.tokens import token_routes
from gateway.bulletin import Bulletin
from gateway.catalogue import encode_catalogue
from gateway.chat import Chat
from gateway.chat_commands import ChatCommands
from gateway.complaints import Complaints
from gateway.connection import Connection
from gateway.edge import Edge
from gateway.frames import assemble
from gateway.login import Doorkeeper
from gateway.login_queue import LoginQueue
from gateway.missions.author import Author
from gateway.missions.flavour import FlavourLines
from gateway.missions.model import LanguageModel
from gateway.moderation import Moderation
from gateway.napping import nap_between_rounds
from gateway.packs.mirror import Mirror
from gateway.packs.submissions import Submissions
from gateway.packs.workshop import Workshop
from gateway.pages import public_pages
from gateway.quic.port import QuicPort
from gateway.reception import Reception
from gateway.roster import Roster
from gateway.routing import Router
from shared.errors import StarshardError
from shared.garbage import collect_in_small_steps
from shared.link import Deliveries
from shared.plugins import add_content, find_plugins
from shared.presence import Presence, Topic
from shared.presence.log_tail import keep_sharing_logs
from shared.settings import Settings
from shared.store.database import Database, StoreAwayError
from shared.store.galaxy import GalaxyReplacedError, GalaxyRow, require_same_galaxy
from shared.tasks import end_tasks
from worldgen.chart import chart_galaxy
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import read_recipe

log = structlog.get_logger()


class _AdminServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the gateway's: the admin port stays up while it says goodbye to its players."""
        yield


async def run_gateway(
    settings: Settings, row: GalaxyRow, stop: asyncio.Event, more_routes: Sequence[APIRouter]
) -> None:
    if settings.admin_token is None:
        raise StarshardError("admin_token is not set; give STARSHARD_ADMIN_TOKEN, of 16 characters or more")
    game_socket, admin_socket = _listen(settings.host, settings.port), _listen(settings.admin_host, settings.admin_port)
    database, presence = Database.from_settings(settings, size=8), Presence.from_settings(settings, row.id)
    (content, plugins), recipe = add_content(find_plugins(settings.plugins)), read_recipe(row.recipe)
    galaxy, chart = generate_galaxy(recipe), chart_galaxy(recipe)
    assemble(Deliveries(), Deliveries())  # compiles the kernel before anybody waits on it

    unflushed: set[Connection] = set()
    roster = Roster(presence, settings.public_url, settings.public_quic_url if settings.quic_port else None)
    router = Router(database, presence, unflushed, [*galaxy.starters, *galaxy.bodies])
    moderation = Moderation(database, presence, roster, content.presets[row.preset])
    systems = {body.id: body.system for body in chart.worlds.values()}
    chat = Chat(roster, presence, systems, lambda: moderation.rules.free_chat)
    await moderation.enforce()
    queue = LoginQueue(settings, roster)
    doorkeeper = Doorkeeper(
        settings,
        database,
        galaxy,
        moderation,
        queue,
        lambda world: router.guests_in(world) + roster.players_elsewhere(world),
    )
    catalogue = encode_catalogue(content, row.block_ids, chart)
    model = LanguageModel(settings)
    author, flavour = Author(settings, database, chart, model), FlavourLines(settings, chart, model)
    commands, complaints = ChatCommands(database, moderation, author), Complaints(database, chat)
    workshop, mirror = Workshop(settings, database), Mirror(database)
    await workshop.found()
    await mirror.catch_up()
    desks = commands, complaints, Bulletin(database), flavour, Submissions(settings, workshop, moderation)
    reception = Reception(doorkeeper, router, roster, chat, *desks, moderation, catalogue)
    edge = Edge(settings, public_pages(content, settings), mirror.respond, unflushed, reception.greet)
    quic = None
    if settings.quic_port is not None:
        quic = QuicPort(settings, edge)
        await quic.listen(settings.host, settings.quic_port)
    routes = [
        overview_routes(database, roster, chart),
        discipline_routes(database, moderation),
        player_routes(database, presence, moderation, chart),
        policy_routes(database, moderation, chat),
        record_routes(database, presence),
        token_routes(database),
        placement_routes(database, presence),
        history_routes(database, presence, chart),
        mission_routes(database, chart, author),
        pack_routes(settings, database, workshop),
        plugin_routes(database, plugins),
        *more_routes,
    ]
    app = build_app(settings.admin_token.get_secret_value(), database, lambda: not stop.is_set(), routes)
    admin = _AdminServer(
        uvicorn.Config(
            app, log_config=None, access_log=False, proxy_headers=False, lifespan="off", timeout_graceful_shutdown=2
        )
    )
    gc.freeze()
    collect_in_small_steps(full_every=500)

    async with asyncio.TaskGroup() as group:
        chores = [
            group.create_task(chore)
            for chore in (
                edge.flush_unticked(),
                edge.keep_bounds(),
                *((quic.keep_sweeping(), quic.keep_certificate_current()) if quic else ()),
                nap_between_rounds(edge.connections),
                _stop_once_restored(database, row.id, stop),
                roster.keep_current(),
                chat.keep_showing(),
                chat.keep_publishing(),
                moderation.keep_enforcing(),
                queue.keep_moving(),
                workshop.keep_compiled(),
                mirror.keep_current(),
                keep_sharing_logs(presence),
                presence.listen(
                    {
                        Topic.CHAT: chat.hear,
                        Topic.KICKS: moderation.hear_kick,
                        Topic.ANNOUNCEMENTS: chat.hear_announcement,
                        Topic.MODERATION: moderation.hear_change,
                        Topic.ROUTES: router.doubt_route,
                    }
                ),
            )
        ]
        game = await edge.serve(game_socket)
        group.create_task(admin.serve([admin_socket]))
        log.info("gateway ready", host=settings.host, port=settings.port, admin_port=settings.admin_port)

        await stop.wait()
        game.close()
        if quic is not None:
            quic.turn_newcomers_away()
        roster.public_url = roster.public_quic_url = None
        await edge.send_all_on(roster.gateways_for)
        if quic is not None:
            quic.close()
        await router.close()
        await end_tasks(chores)
        admin.should_exit = True
    flavour.stop()
    await model.close()
    await roster.withdraw()
    await presence.close()
    await database.close()


async def _stop_once_restored(database: Database, galaxy_id: str, stop: asyncio.Event) -> None:
    try:
        while True:
            await asyncio.sleep(1)
            with suppress(StoreAwayError):
                await require_same_galaxy(database, galaxy_id)
    except GalaxyReplacedError as error:
        log.warning(str(error))
        stop.set()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=4096
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise StarshardError(f"cannot listen on {host}:{port}: {cause}") from None
