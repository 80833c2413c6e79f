"""Brings a database up to this release's schema through the numbered files in `migrations/`."""

from pathlib import Path

from shared.errors import StarshardError
from shared.store.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = 0x5354_4152_5348_4152


def migration_steps(folder: Path) -> dict[int, Path]:
    return {int(path.name.partition("_")[0]): path for path in sorted(folder.glob("*.sql"))}


async def migrate(database: Database, folder: Path = MIGRATIONS) -> None:
    """Apply what is missing, all or nothing. Any number of processes may call this at once."""
    steps = migration_steps(folder)
    async with database.connection(timeout_s=None) as connection, connection.transaction():
        await connection.execute("SET LOCAL transaction_timeout = 0")
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
        await connection.execute(
            "CREATE TABLE IF NOT EXISTS migrations (number integer PRIMARY KEY, at timestamptz NOT NULL DEFAULT now())"
        )
        stored = await connection.fetchval("SELECT coalesce(max(number), 0) FROM migrations")
        # Each migration leaves the schema before it usable, so being one behind is safe.
        if stored > max(steps) + 1:
            raise StarshardError(f"the database has schema {stored}, and this release runs on {max(steps) + 1} at most")
        for number, path in steps.items():
            if number > stored:
                await connection.execute(path.read_text("utf-8"))
                await connection.execute("INSERT INTO migrations VALUES ($1)", number)
