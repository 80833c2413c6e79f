"""Runs the programs that Starshard is measured beside. Each prints one line of JSON."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from shared.errors import StarshardError

_PATIENCE_S = 300


@dataclass(frozen=True)
class Peers:
    """A peer that cannot be run gives its `error` instead of figures."""

    folder: Path
    cache_dir: Path

    def socket_floor(self, bots: int) -> dict[str, Any]:
        return _figures_of(self.folder / "socket_floor.py", sys.executable, str(bots))

    def luanti(self) -> dict[str, Any]:
        return _figures_of(self.folder / "luanti_terrain.py", sys.executable)

    def colyseus(self, bots: int, disc_blocks: int, relevance_blocks: int) -> dict[str, Any]:
        try:
            folder = self._installed(self.folder / "colyseus")
        except (OSError, StarshardError) as error:
            return {"error": str(error)}
        return _figures_of(folder / "run.mjs", "node", str(bots), str(disc_blocks), str(relevance_blocks))

    def _installed(self, source: Path) -> Path:
        """A copy with its packages, since the peers' folder is not ours to write in."""
        copy = self.cache_dir / "peers" / xxhash.xxh64_hexdigest((source / "package.json").read_bytes())
        shutil.copytree(source, copy, dirs_exist_ok=True, copy_function=shutil.copyfile)
        copy.chmod(0o755)
        if not (done := copy / "installed").exists():
            _output_of(["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"], copy)
            done.touch()
        return copy


def _figures_of(script: Path, program: str, *arguments: str) -> dict[str, Any]:
    if not script.is_file():
        return {"error": f"there is no {script}"}
    try:
        return dict(json.loads(_output_of([program, script.name, *arguments], script.parent).splitlines()[-1]))
    except (OSError, StarshardError) as error:
        return {"error": str(error)}
    except (ValueError, TypeError, IndexError):
        return {"error": f"{script.name} did not end with a JSON object"}


def _output_of(command: list[str], folder: Path) -> str:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as process:
        try:
            output, errors = process.communicate(timeout=_PATIENCE_S)
        except subprocess.TimeoutExpired:
            raise StarshardError(f"{command[1]} did not end within {_PATIENCE_S} s") from None
        finally:
            with suppress(ProcessLookupError):  # its server or its bots
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise StarshardError(f"{command[1]} failed: {errors.strip().rpartition(chr(10))[2] or process.returncode}")
    return output
