"""The client's prediction moves a rig as the server's kernels do."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from shared.geometry import Torus
from tests.packs.samples import vehicle
from world_shard.sim.occupancy import Occupancy
from world_shard.sim.vehicles.chassis import CHASSIS, IDLE_SPOOL, MOTION, chassis_of
from world_shard.sim.vehicles.drive_kernels import drive

WEB = Path(__file__).parents[2] / "gateway/web"
SCRIPT = """
import { json } from "node:stream/consumers";
import { runnerImport } from "vite";
const { module } = await runnerImport("./test/driveOnce.ts");
process.stdout.write(JSON.stringify(module.driveOnce(await json(process.stdin))));
"""
SIDE, SEA, TRIALS, TICKS = 64, 5, 80, 160
PREDICTED = """x y z vx vy vz yaw pitch roll roll_rate throttle reverse spool nozzle sweep stick_x stick_y travelled
ahead right brakes holds_height wants_vtol wants_sweep is_wreck is_piloted is_grounded is_near_ground"""
RANGES = {
    "Speed": (0.1, 1.8), "SweepWingSpeed": (0.1, 2), "MotionFactor": (0.8, 1), "Gravity": (-0.08, -0.02),
    "GravityInWater": (-0.05, 0.02), "FloatOffset": (-1, 1), "ThrottleUpDown": (0.5, 3), "PivotTurnThrottle": (0, 1),
    "MobilityYaw": (0, 2), "MobilityPitch": (0, 2), "MobilityRoll": (0, 3), "MobilityYawOnGround": (0, 3),
    "AutoPilotRot": (-2, 2), "OnGroundPitch": (-10, 10), "OnGroundPitchFactor": (0, 3), "OnGroundRollFactor": (0, 3),
    "VtolYaw": (0, 1), "VtolPitch": (0, 1), "Width": (0.5, 4), "Height": (0.5, 3), "StepHeight": (0, 2.5),
}  # fmt: skip
CHANCES = {
    "Float": 0.5, "EnableBack": 0.7, "CanMoveOnGround": 0.8, "CanRotOnGround": 0.8, "EnableVtol": 0.5,
    "DefaultVtol": 0.3, "VariableSweepWing": 0.5, "CanMove": 0.7, "TargetDrone": 0.1,
}  # fmt: skip


def cells_of(heights):
    occupancy = Occupancy(Torus(SIDE, SIDE))
    for cx, cz in np.ndindex(SIDE // 16, SIDE // 16):
        firm = (1 << heights[16 * cx : 16 * cx + 16, 16 * cz : 16 * cz + 16].ravel()) - 1
        occupancy.add_column((cx, cz), 0)
        occupancy.add_chunks((cx, cz), 0, np.array([[firm, firm | (1 << SEA) - 1]], np.uint16))
    return occupancy.cells


def any_vehicle(dice, kind):
    lines = [f"{key} = {dice.uniform(*ends)}" for key, ends in RANGES.items() if dice.random() < 0.7]
    lines += [f"{key} = {dice.random() < chance}" for key, chance in CHANCES.items()]
    lines += [line for line in ("MaxRotationRoll = 30", "SetWheelPos = 1.1, 0, 2.4, 0, -1.7") if dice.random() < 0.4]
    return vehicle("\n".join(lines), kind)[0]


def any_controls(dice):
    chances = {"is_piloted": 0.9, "is_wreck": 0.03, "brakes": 0.1, "holds_height": 0.3, "wants_vtol": 0.7}
    return {
        **{key: dice.random() < chance for key, chance in (chances | {"wants_sweep": 0.5}).items()},
        **{key: dice.choice((-1, 0, 1)) for key in ("ahead", "right")},
        **{key: dice.choice((0, dice.uniform(-50, 50))) for key in ("stick_x", "stick_y")},
    }


def test_every_tick_of_any_vehicle_over_hills_and_lakes_ends_alike():
    if shutil.which("node") is None or not (WEB / "node_modules").is_dir():
        pytest.skip("there is no node on PATH, or the client has not been built")
    dice, trials, expected = random.Random(9), [], []
    heights = np.random.default_rng(9).choice((1, 2, 6, 6, 6, 7, 7, 9), (8, 8)).repeat(8, 0).repeat(8, 1)
    cells, names = cells_of(heights), PREDICTED.split()
    for n in range(TRIALS):
        made = any_vehicle(dice, ("helicopters", "planes", "tanks", "planes", "vehicles")[n % 5])
        types, bodies, gravity = np.array([chassis_of(made)], CHASSIS), np.zeros(1, MOTION), dice.uniform(0.4, 1.5)
        start = {"x": dice.uniform(0, SIDE), "y": dice.choice((9.4, 9.4, 50)), "yaw": dice.uniform(-180, 180)}
        start |= {"throttle": dice.choice((0, 0.9)), "spool": IDLE_SPOOL, "nozzle": 0}
        ticks = []
        for tick in range(TICKS):
            for key, value in ({} if tick % 20 else any_controls(dice) | ({} if tick else start)).items():
                bodies[key] = value
            ticks.append({name: bodies[name].item() for name in names})
            drive(bodies, types, cells, gravity, tick)
            expected.append([bodies[name].item() for name in names])
        described = {"kind": made.kind, "values": made.values, "is_limited": made.is_limited}
        trials.append({"vehicle": described, "gravity": gravity, "ticks": ticks})

    given = json.dumps({"heights": heights.tolist(), "sea": SEA, "trials": trials}).encode()
    ran = subprocess.run(["node", "--input-type=module", "-e", SCRIPT], cwd=WEB, input=given, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    found = [[hull[name] for name in names] for trial in json.loads(ran.stdout) for hull in trial]
    for name, ours, theirs in zip(names, np.array(found, float).T, np.array(expected, float).T, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-7, err_msg=name)
        assert theirs.std() > 0, f"the trials never changed {name}"
