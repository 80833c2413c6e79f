"""A folder of backups named by their time, of which only the newest are kept."""

import re
import time
from datetime import UTC, datetime
from pathlib import Path

from cluster.backup.archive import PARTIAL

_NAME = r"starshard-\d{8}T\d{6}\.\d{3}Z\.backup"
_ABANDONED_S = 24 * 3600


def next_name() -> str:
    return f"starshard-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"[:-3] + "Z.backup"


def rotate(newest: Path, keep: int | None) -> None:
    """Files with other names are left alone, and so is the one just made, even if the clock has gone back."""
    paths = sorted(newest.parent.iterdir(), reverse=True)
    older = [path for path in paths if re.fullmatch(_NAME, path.name) and path != newest]
    partial = [path for path in paths if re.fullmatch(rf"\.{_NAME}\.\w+{PARTIAL}", path.name)]
    abandoned = [path for path in partial if time.time() - path.stat().st_mtime > _ABANDONED_S]
    for path in abandoned + ([] if keep is None else older[keep - 1 :]):
        path.unlink(missing_ok=True)
