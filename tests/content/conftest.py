import shutil
from pathlib import Path

import pytest

from shared.content.catalogue import PACKAGED


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    for part in ("data", "locales"):
        shutil.copytree(PACKAGED / part, tmp_path / part)
    return tmp_path
