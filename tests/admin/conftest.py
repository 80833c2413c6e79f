"""One cluster for this folder's tests, with two gateways."""

import subprocess

import pytest

from loadtest.own_cluster import STARSHARD, LocalCluster
from shared.content import load_content
from shared.content.presets import PlayRules
from tests.wire import Wire, admin, eventually

LOAD_TEST_TOKEN = "the-token-for-load-tests"
RULES = load_content().presets["sandbox"].model_dump(include=set(PlayRules.model_fields))
USUAL = {"maintenance": "off", "allow_list": False, "greeting": "", "rules": RULES}


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    flags = "--seed=1", "--warm-shards=3", f"--load-test-token={LOAD_TEST_TOKEN}"
    with LocalCluster(tmp_path_factory.mktemp("admin"), *flags, gateways=2) as cluster:
        yield cluster


@pytest.fixture
def cluster(running):
    yield running
    admin(running, "PATCH", "/api/policy", json=USUAL).raise_for_status()
    eventually(lambda: USUAL.items() <= admin(running, "GET", "/api/policy", 1).json().items())


@pytest.fixture
def dial(cluster):
    """Given a gateway's number or address."""
    wires = []

    def dial(gateway=0, headers=None):
        wires.append(Wire(cluster.urls[gateway] if isinstance(gateway, int) else gateway, headers))
        return wires[-1]

    yield dial
    for wire in wires:
        wire.close()


@pytest.fixture
def act(cluster):
    def act(method, path, **body):
        answer = admin(cluster, method, f"/api/{path}", json=body if method != "GET" else None)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    return act


@pytest.fixture
def command(cluster):
    """Runs `starshard admin`, and gives all that it printed."""

    def command(*arguments, code=0):
        done = subprocess.run(
            [*STARSHARD, "admin", *arguments, f"--data={cluster.data}"], capture_output=True, text=True, input="n\n"
        )
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    return command
