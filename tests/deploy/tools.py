"""Helm, an API server, Prometheus and an S3 server, fetched once from conda-forge."""

import fcntl
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
import yaml

from cluster.local.programs import fetch
from tests.stack import CACHE_DIR, run_aside

ROOT = Path(__file__).parents[2]
CHART = ROOT / "helm" / "starshard"
PRODUCTION = f"--values={CHART / 'values-production.yaml'}"
_PACKAGES = "kubernetes-helm 4.*", "kubernetes-server", "kubernetes-client", "etcd", "prometheus", "rclone"


@cache
def tool(name):
    if name == "promtool":  # conda-forge has none
        return shutil.which(name) or pytest.skip("there is no promtool on PATH")
    prefix = CACHE_DIR / "test-tools" / "prefix"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / "lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "bin" / name).exists():
            run_aside(fetch(_PACKAGES, prefix, "the chart's tests need them"))
    return str(prefix / "bin" / name)


def run(name, *arguments, check=True, **options):
    done = subprocess.run([tool(name), *map(str, arguments)], capture_output=True, text=True, timeout=200, **options)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def render(*flags, release="galaxy"):
    """The chart's objects, by kind and name."""
    text = run("helm", "template", release, CHART, "--kube-version=1.34.0", *flags).stdout
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text) if each}


def pod_templates(manifest):
    spec = manifest.get("spec", {})
    match manifest["kind"]:
        case "RayCluster":
            return [group["template"] for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"])]
        case "CronJob":
            return [spec["jobTemplate"]["spec"]["template"]]
        case "Pod":
            return [manifest]
    return [spec["template"]] if "template" in spec else []


@contextmanager
def serving(command, log, **options):
    with log.open("ab") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        time.sleep(0.2)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.kill()
        process.wait()
