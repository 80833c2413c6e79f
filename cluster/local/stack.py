"""The life of `starshard up`: what starts after what, when it is ready, and what stops before what."""

import asyncio
import os
import resource
import signal
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import IO

import httpx
import psutil
from pydantic import SecretStr

from cluster.configuration import variable_of
from cluster.local import preflight, roles
from cluster.local.data_folder import DataFolder, ProcessRecord, RunState
from cluster.local.ports import authority
from cluster.local.postgres import postgres_service
from cluster.local.progress import say
from cluster.local.ray_environment import silent_ray_environment
from cluster.local.ray_head import local_ray_environment, ray_service
from cluster.local.redis_server import redis_service
from cluster.local.service import START_TIMEOUT_S, Service
from cluster.local.supervisor import Supervised
from shared.errors import StarshardError
from shared.settings import Settings
from shared.store.database import Database
from shared.store.pools import forget_pool

_OPEN_FILES = 65_536


def _reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


class _Stack:
    def __init__(self, settings: Settings, folder: DataFolder, children_lock: IO[bytes]) -> None:
        token = settings.admin_token or SecretStr(folder.admin_token())
        self._token = token.get_secret_value()
        self._settings = settings.model_copy(update={"admin_token": token, "cache_dir": settings.cache_dir.absolute()})
        self._folder = folder
        self._inherit = [children_lock]
        self._members: list[Supervised] = []
        self._starting: list[asyncio.Task[None]] = []
        self._was_ready = False

    def _with_role(self, role: str) -> list[Supervised]:
        return [member for member in self._members if member.service.role == role]

    def _use(self, **settings: object) -> None:
        self._settings = self._settings.model_copy(update=settings)

    def _write_state(self) -> None:
        children = []
        for member in self._members:
            if member.child is not None and member.child.process is not None:
                with suppress(psutil.NoSuchProcess):
                    children.append(ProcessRecord.of(member.service.role, member.child.process))
        state = RunState(
            supervisor=ProcessRecord.of("up", psutil.Process()),
            children=children,
            admin_urls=roles.admin_urls(self._settings),
            admin_token=self._token,
            postgres_url=_reveal(self._settings.postgres_url),
            redis_url=_reveal(self._settings.redis_url),
            ray_address=self._settings.ray_address,
        )
        with suppress(OSError):  # a full disk must not prevent a restart
            self._folder.write_state(state)

    def _begin(self, service: Service, needs: Supervised | None = None) -> asyncio.Task[None]:
        log = self._folder.log(service.name)
        member = Supervised(service, log, on_launch=self._write_state, inherit=self._inherit, needs=needs)
        self._members.append(member)
        self._starting.append(asyncio.create_task(member.start()))
        return self._starting[-1]

    def _begin_ray(self) -> dict[str, str]:
        """The environment that a driver of that Ray needs."""
        home, inherited = self._folder.run / "ray-home", roles.base_environment(self._settings)
        if self._settings.ray_address is not None:
            # The given Ray's token may lie under the real HOME, and a driver runs no usage reporter.
            return inherited | {name: value for name, value in silent_ray_environment(home).items() if name != "HOME"}
        environment = local_ray_environment(home, inherited)
        service, address = ray_service(self._folder.run, environment)
        self._use(ray_address=address)
        if "shard_cpus" not in self._settings.model_fields_set:
            self._use(shard_cpus=0)  # there is no autoscaler to tell
        self._begin(service)
        return environment

    async def _start_stores(self) -> None:
        settings, folder = self._settings, self._folder
        if settings.redis_url is None:
            service, url = await redis_service(folder.run, settings.cache_dir)
            self._use(redis_url=SecretStr(url))
            await self._begin(service)
        if settings.postgres_url is None:
            service, url = await postgres_service(
                folder.postgres,
                settings.cache_dir,
                folder.log("postgres"),
                max_connections=3 * settings.max_shards + 12 * settings.gateways + 50,
                inherit=self._inherit,
            )
            self._use(postgres_url=SecretStr(url))
            await self._begin(service)

    async def _forget_last_report(self) -> None:
        """Or the shards of an `up` that was just killed would pass for this one's."""
        database = Database.from_settings(self._settings, size=1)
        try:
            await forget_pool(database, self._settings.pool)
        finally:
            await database.close()

    async def _is_serving(self, http: httpx.AsyncClient) -> bool:
        if not all(task.done() for task in self._starting):
            return False
        try:
            response = await http.get(f"{roles.admin_urls(self._settings)[0]}/api/status")
        except httpx.HTTPError:
            return False
        status, pool = response.json() if response.is_success else {}, self._settings.pool
        if not any(listed["name"] == pool for listed in status.get("pools", ())):
            return False
        return not self._settings.warm_shards or any(shard["pool"] == pool for shard in status["shards"])

    async def _wait_until_serving(self, http: httpx.AsyncClient) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not await self._is_serving(http):
            for task in self._starting:
                if task.done():
                    task.result()
            for member in self._members:
                if member.child is not None and (ended := member.child.poll()) is not None:
                    raise StarshardError(f"{member.service.name} could not start: {ended} (see {member.log})")
            if time.monotonic() > deadline:
                raise StarshardError(f"no shard was ready after {START_TIMEOUT_S} s (see {self._folder.logs})")
            await asyncio.sleep(0.2)
        await asyncio.gather(*self._starting)

    async def serve(self, http: httpx.AsyncClient) -> None:
        """Start everything, then keep it running until cancelled."""
        http.headers["Authorization"] = f"Bearer {self._token}"
        say(f"starting a cluster in {self._folder.root}")
        ray_environment = self._begin_ray()  # first, as it is the slowest
        await self._start_stores()

        from cluster.founding import open_galaxy  # slow to load, so it loads while Ray starts

        galaxy = await open_galaxy(self._settings)
        self._folder.write_recipe(galaxy.recipe)
        await self._forget_last_report()

        say(f"starting the {galaxy.preset} galaxy; a first start compiles kernels, which can take a minute or so")
        director = roles.director_service(self._settings, ray_environment, self._folder.run)
        self._begin(director, needs=next(iter(self._with_role("ray")), None))
        for index in range(self._settings.gateways):
            self._begin(roles.gateway_service(self._settings, index, http, self._folder.run))
        await self._wait_until_serving(http)

        for member in self._members:
            member.keep_running()
        self._was_ready = True
        game = authority(self._settings.host, self._settings.port)
        if self._settings.quic_port is not None:
            trust = "" if self._settings.quic_certificate else f", trusting {self._folder.root / 'certificate.pem'}"
            say(f"native clients: quic://{authority(self._settings.host, self._settings.quic_port)}{trust}")
        say(f"ready: play at http://{game}/ (ws://{game}/play), admin at {roles.admin_urls(self._settings)[0]}/")
        await asyncio.Event().wait()

    async def stop(self) -> None:
        """Players leave, then worlds are saved, and only then does what they are saved with go."""
        for task in self._starting:
            task.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        if not self._was_ready:  # nothing to save
            if not self._with_role("ray"):  # shards on a given Ray outlive us unless the director ends them
                await asyncio.gather(*(director.stop() for director in self._with_role("director")))
            await asyncio.gather(*(member.child.kill() for member in self._members if member.child is not None))
            return
        await asyncio.gather(*(gateway.stop() for gateway in self._with_role("gateway")))
        (director,) = self._with_role("director")
        ended = await director.stop()
        for role in ("ray", "redis", "postgres"):
            for member in self._with_role(role):
                await member.stop()
        if ended is None or ended.code != 0:
            cause = ended or "the director was not running"
            raise StarshardError(f"not every world was saved: {cause} (see {director.log})")
        say("stopped")


async def _until_signal(work: Coroutine[None, None, None], stopping: asyncio.Event) -> None:
    task, signalled = asyncio.create_task(work), asyncio.create_task(stopping.wait())
    await asyncio.wait([task, signalled], return_when=asyncio.FIRST_COMPLETED)
    task.cancel()
    signalled.cancel()
    with suppress(asyncio.CancelledError):
        await task


async def _run(settings: Settings) -> None:
    stopping = asyncio.Event()

    def on_signal() -> None:
        # A repeat does not hurry anything: `make` and `timeout` deliver one signal twice.
        say("still stopping" if stopping.is_set() else "stopping")
        stopping.set()

    hangup = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # `nohup` ignores it
    for number in (signal.SIGINT, signal.SIGTERM, *hangup):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)

    await preflight.check_given_servers(settings)
    folder = DataFolder(settings.data)
    async with folder.claim() as children_lock, httpx.AsyncClient(timeout=5, trust_env=False) as http:
        preflight.check_ports_free(settings)
        preflight.check_certificate(settings)
        stack = _Stack(settings, folder, children_lock)
        try:
            await _until_signal(stack.serve(http), stopping)
        finally:
            await stack.stop()


def _raise_open_file_limit() -> None:
    """Every player is a socket, and the usual limit is 1,024. Children inherit the new one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def run_stack(settings: Settings) -> None:
    preflight.check_preset(settings)
    preflight.check_port_ranges(settings)
    _raise_open_file_limit()
    os.environ[variable_of("cache_dir")] = str(settings.cache_dir.absolute())  # where kernels look for their cache
    try:
        asyncio.run(_run(settings))
    except OSError as error:
        if error.filename is None:
            raise
        raise StarshardError(f"cannot use {error.filename}: {error.strerror}") from None
