"""Runs a script of the browser client, with Node and its packages fetched: `python -m cluster.client_build SCRIPT`."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import platformdirs

from cluster.local import programs
from shared.errors import StarshardError
from shared.protocol.typescript import render

_ROOT = Path(__file__).parents[1]
_WEB = _ROOT / "gateway" / "web"


def run_script(name: str) -> None:
    cache_dir = Path(os.environ.get("STARSHARD_CACHE_DIR") or platformdirs.user_cache_path("starshard"))
    node = asyncio.run(programs.locate(programs.NODE, cache_dir.absolute()))

    def npm(*arguments: str) -> None:
        env = {**os.environ, "PATH": os.pathsep.join([str(node.parent), *os.get_exec_path()])}
        if subprocess.run([node.with_name("npm"), *arguments], cwd=_WEB, env=env).returncode:
            raise StarshardError(f"`npm {' '.join(arguments)}` failed in {_WEB}")

    lock, installed = (_WEB / "package-lock.json").read_bytes(), _WEB / "node_modules" / ".installed"
    if not installed.exists() or installed.read_bytes() != lock:
        npm("ci", "--include=dev")
        installed.write_bytes(lock)
    files = sorted(_ROOT.glob("shared/content/locales/en/client*.json"))
    texts = {key: text for path in files for key, text in json.loads(path.read_bytes()).items()}
    (_WEB / "src/protocol/messages.gen.ts").write_text(render(texts), "utf-8")
    npm("run", "--silent", name)


if __name__ == "__main__":
    try:
        run_script(sys.argv[1])
    except StarshardError as error:
        sys.exit(f"error: {error}")
