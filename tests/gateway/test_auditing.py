"""The audit log's middleware, with a list in place of Postgres."""

from types import SimpleNamespace

import httpx
import pytest

from gateway.admin.app import build_app
from gateway.admin.discipline import discipline_routes


@pytest.mark.parametrize("body", ['{"name": 5}', "not JSON", '{"extra": ' + "[" * 30_000 + "]" * 30_000 + "}"], ids=len)
async def test_a_body_that_cannot_be_read_is_refused_and_noted(body):
    statements = []

    async def value(_, *arguments):
        statements.append(arguments)

    database = SimpleNamespace(value=value)
    app = build_app("token", database, lambda: True, [discipline_routes(database, None)])
    headers = {"Authorization": "Bearer token", "Content-Type": "application/json"}
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://admin", headers=headers) as http:
        answer = await http.post("/api/kicks", content=body)
    assert answer.is_client_error
    assert statements[-1][-1] == answer.status_code
