"""Fixtures for every test: real Postgres and Redis, and a whole local cluster."""

from collections.abc import Iterator

import hypothesis
import pytest
import redis

from loadtest.own_cluster import LocalCluster
from tests.stack import Server, fresh_database, run_aside, start_postgres, start_redis

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None)
hypothesis.settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Tests that share a cluster run on one worker, so that it is started once."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(
            pytest.mark.xdist_group(folder if folder in ("admin", "browser", "play", "plugins") else item.path.stem)
        )


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Shared by all tests: one that stops it starts it again."""
    server = run_aside(start_postgres(tmp_path_factory.mktemp("postgres")))
    yield server
    run_aside(server.stop())


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Shared by all tests: one that stops it starts it again."""
    server = run_aside(start_redis(tmp_path_factory.mktemp("redis")))
    yield server
    run_aside(server.stop())


@pytest.fixture
def postgres_url(postgres_server: Server) -> Iterator[str]:
    """A database of this test's own, with no tables."""
    with fresh_database(postgres_server) as url:
        yield url


@pytest.fixture
def redis_url(redis_server: Server) -> str:
    """A Redis with no keys."""
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    return redis_server.url


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LocalCluster]:
    """A running `starshard up`, shared by the tests of one module."""
    with LocalCluster(tmp_path_factory.mktemp("cluster"), "--seed=1", "--preset=sandbox", "--warm-shards=1") as running:
        yield running
