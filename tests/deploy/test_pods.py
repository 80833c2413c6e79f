import os
import subprocess
import sys

import pytest

from cluster.local import programs
from loadtest.chaos.network import in_namespace
from tests.deploy.tools import ROOT, tool
from tests.length import long_only
from tests.stack import CACHE_DIR, run_aside


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "rehearsal", ["test_a_trial", pytest.param("test_production_is_upgraded_under_load", marks=long_only)]
)
def test_the_rendered_pods_can_be_played_on(tmp_path_factory, rehearsal):
    inner = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        "--timeout=550",
        f"tests/deploy/rehearsals.py::{rehearsal}",
    ]
    if os.geteuid() or (command := in_namespace([*inner, f"--basetemp={tmp_path_factory.mktemp('pods')}"])) is None:
        pytest.skip("pods need root, and network namespaces")
    tool("helm")  # nothing can be fetched in there
    for program in (programs.POSTGRES, programs.REDIS):
        run_aside(programs.locate(program, CACHE_DIR))
    subprocess.run([sys.executable, "-m", "cluster", "prepare", f"--cache-dir={CACHE_DIR}"], check=True)
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    if "1 skipped" in done.stdout:
        pytest.skip(done.stdout)
    assert done.returncode == 0
