"""WebSocket beside QUIC, on a path that loses packets. It runs itself again inside a network namespace."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from cluster.bench.peers import Peers
from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import SEED, Stage, own_stage
from cluster.configuration import load_settings
from cluster.local import programs
from cluster.local.child import python_module
from loadtest.chaos.lossy import TUN, LossyHost
from loadtest.chaos.network import NEAR, in_namespace, is_isolated
from shared.errors import StarshardError

_BOTS, _DURATION_S = 40, 25.0
_ROUND_TRIP_S, _LOSSES = 0.04, (0.0, 0.02)
_QUIC_PORT = 7400


async def transports(setup: Setup) -> Result:
    """40 bots over WebSocket and over QUIC, 40 ms away, with no loss and with 2 % each way."""
    brief = str(setup.folder), str(setup.scaled(_BOTS)), str(setup.seconds(_DURATION_S))
    command = in_namespace([*python_module(__name__), *brief])
    if command is None or not os.access(TUN, os.R_OK | os.W_OK):
        raise StarshardError(f"this line needs network namespaces and {TUN}, which this system does not allow")
    for program in (programs.POSTGRES, programs.REDIS):  # nothing can be fetched in there
        await programs.locate(program, load_settings({}, os.environ).cache_dir)
    process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise StarshardError(output.decode().strip() or "the run inside the namespace failed")
    points = json.loads(output)
    failures = [f"{p['disconnects']} disconnects over {p['transport']}" for p in points if p["disconnects"]]
    result = Result({"points": points, "quic_snaps": sum(p["snaps"] for p in points if p["transport"] == "quic")})
    result.failures = failures
    result.expect("quic_snaps", "<=", 0)
    return result


def _compare(folder: Path, bots: int, duration_s: float) -> list[dict[str, Any]]:
    if not is_isolated():
        raise StarshardError("run it as `starshard bench transports`")
    flags = f"--host={NEAR}", f"--quic-port={_QUIC_PORT}"
    with (
        closing(LossyHost(_ROUND_TRIP_S, SEED)) as far,
        own_stage(Setup(folder, Peers(folder, folder)), *flags) as stage,
    ):
        asyncio.run(stage.until_warm())
        urls = {"websocket": f"ws://{NEAR}:{stage.cluster.port}/play", "quic": f"quic://{NEAR}:{_QUIC_PORT}"}
        points = []
        for far.loss in _LOSSES:
            for transport, url in urls.items():
                tell(f"playing over {transport} with {bots} bots and {far.loss:.0%} loss")
                points.append({"transport": transport, "loss": far.loss, **_play(stage, far, url, bots, duration_s)})
        return points


def _play(stage: Stage, far: LossyHost, url: str, bots: int, duration_s: float) -> dict[str, Any]:
    brief = url, str(stage.cluster.ca_file), str(bots), str(duration_s)
    command = [*far.prefix, *python_module("cluster.bench.transport_bots"), *brief]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        marks = [(line, stage.read_usage(), far.packets, far.dropped) for line in process.stdout]
    if process.returncode:
        raise StarshardError(f"the bots could not play over {url}")
    (_, start, packets_before, dropped_before), (figures, end, packets, dropped) = marks
    return {
        "bots": bots,
        "measured_loss": (dropped - dropped_before) / (packets - packets_before),
        **json.loads(figures),
        "packets_per_bot_s": (packets - packets_before) / bots / (end.at_s - start.at_s),
        "gateway_cores": (cores := end.cores_since(start)["gateway"]),
        "gateway_cpu_ms_per_bot_s": 1000 * cores / bots,
    }


if __name__ == "__main__":
    try:
        print(json.dumps(_compare(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))))
    except StarshardError as error:
        print(error)
        sys.exit(1)
