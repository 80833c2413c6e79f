"""The community's packs, which lie outside the project, and ways to read a file that is typed here."""

import os
from pathlib import Path

import pytest

from shared.packs.findings import Findings
from shared.packs.vehicles import read_vehicle
from shared.packs.weapons import read_weapon

SAMPLES = Path(os.environ.get("VEHICLE_PACKS_DIR") or Path(__file__).parents[3] / "shared/vehicle-packs")
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="VEHICLE_PACKS_DIR names no folder of sample packs")


def vehicle(text, kind="helicopters", seat="AddSeat = 0,0,0\n"):
    """With the lines of its problems."""
    findings = Findings()
    read = read_vehicle("test", kind, (text + "\n" + seat).encode(), {"gun", "rocket"}, findings)
    return read, [problem.line for problem in findings.problems]


def weapon(text):
    return read_weapon("test", text.encode(), Findings())
