"""Puts the admin port's routes together. All under /api need the token."""

import hmac
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from gateway.metrics import WorldMetrics
from shared.store.database import Database, StoreAwayError
from shared.store.ownership import active_worlds

MAX_BODY_BYTES = 64 << 10


def build_app(token: str, database: Database, is_serving: Callable[[], bool], routers: list[APIRouter]) -> FastAPI:
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="Starshard admin API", docs_url=None, redoc_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    bearer = HTTPBearer(auto_error=False)

    async def require_token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if given is None or not hmac.compare_digest(given.credentials.encode(), token.encode()):
            raise HTTPException(401, "the admin token is missing or wrong", {"WWW-Authenticate": "Bearer"})

    for router in routers:
        app.include_router(router, prefix="/api", dependencies=[Depends(require_token)])

    @app.exception_handler(StoreAwayError)
    async def store_away(_: Request, error: StoreAwayError) -> Response:
        return JSONResponse({"detail": str(error)}, 503)

    @app.get("/healthz", response_class=PlainTextResponse)
    async def alive() -> str:
        """200 while the process runs its loop."""
        return "ok\n"

    @app.get("/readyz", response_class=PlainTextResponse)
    async def ready() -> Response:
        """200 while this gateway can log players in; else 503 and why not."""
        if not is_serving():
            return PlainTextResponse("stopping\n", 503)
        return PlainTextResponse("ok\n") if await database.is_up() else PlainTextResponse("Postgres is away\n", 503)

    @app.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """In Prometheus's text format. The worlds' series are left out while Postgres is away."""
        text = generate_latest()
        with suppress(StoreAwayError):
            if await database.is_up():
                text += generate_latest(WorldMetrics(await active_worlds(database)))
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    return app
