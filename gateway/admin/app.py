"""Puts the admin port together: the API under its token check, the probes, the metrics and the console."""

from collections.abc import Callable
from contextlib import suppress

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from gateway import metrics
from gateway.admin.access import TokenCheck
from gateway.admin.auditing import Auditing
from gateway.galaxy_metrics import GalaxyMetrics
from gateway.pages import console_pages
from shared.presence import PresenceAwayError
from shared.store.database import Database, StoreAwayError
from shared.store.rollbacks import RollbackRefusedError

MAX_BODY_BYTES = 64 << 10


def build_app(token: str, database: Database, is_serving: Callable[[], bool], routers: list[APIRouter]) -> FastAPI:
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="Starshard admin API", docs_url=None, redoc_url=None)
    # The last to be added comes first.
    app.add_middleware(Auditing, database=database)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(TokenCheck, root_token=token, database=database)
    for router in routers:
        app.include_router(router, prefix="/api")
    app.include_router(_probe_routes(database, is_serving))
    app.include_router(_console_routes())

    @app.exception_handler(StoreAwayError)
    @app.exception_handler(PresenceAwayError)
    @app.exception_handler(RollbackRefusedError)
    async def explain(_: Request, error: Exception) -> Response:
        return JSONResponse({"detail": str(error)}, 400 if isinstance(error, RollbackRefusedError) else 503)

    @app.exception_handler(RequestValidationError)
    async def name_fields(_: Request, error: RequestValidationError) -> Response:
        """Without the input, which may be something that JSON cannot hold."""
        problems = [{key: problem[key] for key in ("loc", "msg", "type")} for problem in error.errors()]
        return JSONResponse({"detail": problems}, 422)

    return app


def _probe_routes(database: Database, is_serving: Callable[[], bool]) -> APIRouter:
    router = APIRouter(default_response_class=PlainTextResponse, tags=["probes"])

    @router.get("/healthz")
    async def alive() -> str:
        """200 while the process runs its loop."""
        return "ok\n"

    @router.get("/readyz")
    async def ready() -> Response:
        """200 while this gateway can log players in; else 503 and why not."""
        if not is_serving():
            return PlainTextResponse("stopping\n", 503)
        return PlainTextResponse("ok\n") if await database.is_up() else PlainTextResponse("Postgres is away\n", 503)

    @router.get("/metrics")
    async def measure() -> Response:
        """In Prometheus's text format. The series of worlds and pools are left out while Postgres is away."""
        galaxy = b""
        with suppress(StoreAwayError):
            if await database.is_up():
                galaxy = generate_latest(await GalaxyMetrics.read(database))
        metrics.STORES_UP.labels("postgres").set(bool(galaxy))
        return Response(generate_latest() + galaxy, media_type=CONTENT_TYPE_LATEST)

    return router


def _console_routes() -> APIRouter:
    router, pages = APIRouter(include_in_schema=False), console_pages()

    @router.get("/")
    @router.get("/assets/{_file}")
    async def page(request: Request) -> Response:
        if (found := pages.get(request.scope["path"])) is None:
            raise HTTPException(404)
        body, headers = found.response(request.headers.get("Accept-Encoding", ""))
        return Response(body, headers=headers)

    return router
