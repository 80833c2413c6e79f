from contextlib import AsyncExitStack

import httpx
import pytest

from gateway.admin.app import build_app
from gateway.admin.missions import mission_routes
from gateway.missions.author import Author
from gateway.missions.model import LanguageModel
from shared.settings import Settings
from tests.missions.serving import KEY, ModelServer
from tests.sim.flat import CHART
from tests.store.conftest import database  # noqa: F401


@pytest.fixture
def server():
    with ModelServer() as serving:
        yield serving


@pytest.fixture
async def model_with(server):
    """Gives the settings and the model."""
    async with AsyncExitStack() as stack:

        def model_with(**more):
            usual = {"llm_level": "suggest", "llm_url": server.url, "llm_model": "small", "llm_timeout_s": 120}
            model = LanguageModel(settings := Settings(**usual | {"llm_api_key": f"{KEY}\n"} | more))
            stack.push_async_callback(model.close)
            return settings, model

        yield model_with


@pytest.fixture
def api_with(database, model_with):  # noqa: F811
    """The admin API without a cluster."""

    def api_with(**more):
        settings, model = model_with(**more)
        routes = mission_routes(database, CHART, Author(settings, database, CHART, model))
        transport = httpx.ASGITransport(build_app("token", database, lambda: True, [routes]))
        return httpx.AsyncClient(
            transport=transport, base_url="http://admin/api", headers={"Authorization": "Bearer token"}
        )

    return api_with


@pytest.fixture
def api(api_with):
    return api_with(llm_level="off")
