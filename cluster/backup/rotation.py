"""A folder of backups named by their time, of which only the newest are kept."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from cluster.backup.archive import PARTIAL

_NAME = r"starshard-\d{8}T\d{6}\.\d{3}Z\.backup"
_ABANDONED_S = 24 * 3600


def next_name() -> str:
    return f"starshard-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"[:-3] + "Z.backup"


def outdated(names: Iterable[str], newest: str, keep: int | None) -> list[str]:
    """Other names are left alone, and so is the backup just made, even if the clock has gone back."""
    older = sorted((name for name in names if re.fullmatch(_NAME, name) and name != newest), reverse=True)
    return [] if keep is None else older[keep - 1 :]


def rotate(newest: Path, keep: int | None) -> None:
    paths = list(newest.parent.iterdir())
    partial = [path for path in paths if re.fullmatch(rf"\.{_NAME}\.\w+{PARTIAL}", path.name)]
    abandoned = [path for path in partial if time.time() - path.stat().st_mtime > _ABANDONED_S]
    for path in [*abandoned, *map(newest.with_name, outdated([path.name for path in paths], newest.name, keep))]:
        path.unlink(missing_ok=True)
