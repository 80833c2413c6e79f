"""What a restore runs before and after a backup's own statements, in the same transaction."""

import re
from typing import NamedTuple

from shared.store.database import Database
from shared.store.schema import MIGRATIONS, migration_steps


class Census(NamedTuple):
    players: int
    worlds: int
    deltas: int
    edits: int
    """In history."""


async def take_census(database: Database) -> Census:
    counts = ", ".join(f"(SELECT count(*) FROM {table})" for table in ("accounts", "worlds", "deltas", "history"))
    async with database.connection(timeout_s=None) as connection:
        await connection.execute("SET transaction_timeout = 0")
        return Census(*(await connection.fetch(f"SELECT {counts}"))[0])


async def look_at_server(database: Database) -> tuple[int, bool]:
    """Its major version, and whether it holds a galaxy."""
    ((major, has_galaxy),) = await database.fetch(
        "SELECT current_setting('server_version_num')::integer / 10000, to_regclass('galaxy') IS NOT NULL"
    )
    return major, has_galaxy


def _made_by_migrations(kind: str) -> list[str]:
    text = "".join(path.read_text("utf-8") for path in migration_steps(MIGRATIONS).values())
    return re.findall(rf"^CREATE {kind} (\w+)", text, re.MULTILINE)


def opening_script() -> str:
    """Clears away a galaxy that nobody has ever joined, which any start makes, and refuses every other content."""
    tables, functions = ["migrations", *_made_by_migrations("TABLE")], _made_by_migrations("FUNCTION")
    return f"""BEGIN;
    SET transaction_timeout = 0;
    SET client_min_messages = warning;
    SELECT set_config('starshard.search_path', current_setting('search_path'), true);
    DO $$ BEGIN
        IF EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename <> ALL (ARRAY{tables})) THEN
            RAISE 'the database is in use: it holds tables that this release does not know';
        END IF;
        LOOP
            BEGIN
                IF to_regclass('accounts') IS NOT NULL THEN
                    IF EXISTS (SELECT FROM accounts) THEN
                        RAISE 'the database is in use: its galaxy has players. Restore into a new one';
                    END IF;
                    LOCK accounts;
                    CONTINUE WHEN EXISTS (SELECT FROM accounts);
                END IF;
                DROP FUNCTION IF EXISTS {", ".join(functions)};  -- first, as some take a table's row
                DROP TABLE IF EXISTS {", ".join(tables)};
                EXIT;
            EXCEPTION WHEN deadlock_detected THEN  -- with a director that is looking round
            END;
        END LOOP;
    END $$;
    """


def closing_script() -> str:
    """Nothing of the cluster that made the backup carries over. The galaxy's new id leaves its keys in Redis behind."""
    return f"""
    SELECT set_config('search_path', current_setting('starshard.search_path'), true);
    DO $$ BEGIN
        IF (SELECT max(number) FROM migrations) > {max(migration_steps(MIGRATIONS)) + 1} THEN
            RAISE 'the backup has schema %, which needs a newer release', (SELECT max(number) FROM migrations);
        END IF;
    END $$;
    UPDATE galaxy SET id = gen_random_uuid();
    UPDATE worlds SET claim = NULL, closed_claim = NULL, crashes = 0, held_until = NULL, stats = '{{}}';
    UPDATE players SET present = false WHERE present;
    -- Far past any login made since the backup: a client that resumed one would resend intents into the past.
    UPDATE logins SET login = login + random(100000, 1000000);
    TRUNCATE wants, pools, drains, moves;
    ANALYZE deltas, history, containers, landmarks, players, accounts;
    COMMIT;
    """
