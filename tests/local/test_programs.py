"""Which Postgres is chosen, and when one is fetched."""

import asyncio
from pathlib import Path

import pytest

from cluster.local import programs
from cluster.local.postgres import postgres_service


def fake_postgres(prefix: Path, major: int) -> Path:
    path = prefix / "bin/postgres"
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\necho 'postgres (PostgreSQL) {major}.1 (Debian {major}.1-0)'\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def fetched(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> list[int]:
    """The majors that were fetched, on a machine whose PATH starts with Postgres 15."""
    majors = []

    async def fetch(specs: list[str], prefix: Path, advice: str) -> None:
        majors.append(major := int(specs[0].removeprefix("postgresql ").removesuffix(".*")))
        await asyncio.sleep(0.1)
        fake_postgres(prefix, major)

    fake_postgres(tmp_path / "old", 15)
    monkeypatch.setenv("PATH", f"{tmp_path}/old/bin:{tmp_path}/new/bin")
    monkeypatch.setattr(programs, "fetch", fetch)
    return majors


async def test_one_on_path_that_is_new_enough_is_used(tmp_path: Path, fetched: list[int]) -> None:
    recent = fake_postgres(tmp_path / "new", 17)
    assert await programs.locate(programs.POSTGRES, tmp_path / "cache") == recent
    assert fetched == []


async def test_two_starts_at_once_fetch_once(tmp_path: Path, fetched: list[int]) -> None:
    found = await asyncio.gather(*(programs.locate(programs.POSTGRES, tmp_path / "cache") for _ in range(2)))
    assert found == [tmp_path / "cache/programs/postgresql-18/bin/postgres"] * 2
    assert fetched == [18]


async def test_a_database_gets_the_major_version_that_made_it(tmp_path: Path, fetched: list[int]) -> None:
    fake_postgres(tmp_path / "new", 18)
    (database := tmp_path / "postgres").mkdir()
    (database / "PG_VERSION").write_text("17\n")
    (database / "starshard-password").write_text("password")
    service, _ = await postgres_service(database, tmp_path / "cache", tmp_path / "log", max_connections=10)
    assert fetched == [17]
    assert "postgresql-17" in service.prepare().argv[0]
