"""Takes in a request's body that may be larger than other routes allow."""

import asyncio
from typing import IO

from fastapi import Request
from starlette.middleware.body_limit import RequestBodyLimitMiddleware


async def receive_upload(request: Request, most_bytes: int, file: IO[bytes]) -> None:
    """The route's path belongs in `auditing._UPLOADS`, or the audit log reads the body first, under the usual limit."""

    async def save(*_: object) -> None:
        async for chunk in request.stream():
            await asyncio.to_thread(file.write, chunk)

    # Nested, it takes the place of the limit that other routes have.
    await RequestBodyLimitMiddleware(save, most_bytes)(request.scope, request.receive, save)
    file.flush()
