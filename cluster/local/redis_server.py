"""A private Redis server, which keeps nothing on disk."""

import asyncio
import os
import secrets
from pathlib import Path

from cluster.local import programs
from cluster.local.child import Child
from cluster.local.keeper import Launch
from cluster.local.ports import LOOPBACK, unused_port
from cluster.local.service import Service


async def redis_service(folder: Path, cache_dir: Path) -> tuple[Service, str]:
    """The service and its URL. Its settings go in a file in `folder`, to keep the password off the command line."""
    executable = await programs.locate(programs.REDIS, cache_dir)
    port, password = unused_port(), secrets.token_hex(24)
    config = folder / "redis.conf"
    config.touch(mode=0o600)
    config.write_text(f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\nappendonly no\n')
    # Redis exits if the environment names a locale that is not installed.
    launch = Launch([str(executable), str(config)], env={**os.environ, "LC_ALL": "C"}, cwd=str(folder))

    async def is_ready(_: Child) -> bool:
        try:
            async with asyncio.timeout(2):
                reader, writer = await asyncio.open_connection(LOOPBACK, port)
                try:
                    writer.write(f"AUTH {password}\r\n".encode())
                    return await reader.read(5) == b"+OK\r\n"
                finally:
                    writer.close()
        except OSError:
            return False

    return Service("redis", "redis", lambda: launch, is_ready), f"redis://:{password}@{LOOPBACK}:{port}/0"
