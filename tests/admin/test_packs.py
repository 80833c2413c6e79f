"""Packs on a running cluster: added and removed by an operator, and sent in by a player."""

import base64
import hashlib
import random
import subprocess

import httpx
import pytest

from loadtest import connect
from loadtest.client.submitter import PackRefusedError
from loadtest.own_cluster import STARSHARD
from tests.packs.made import picture, tank_files, zip_of
from tests.wire import TOKEN, admin, eventually, fresh_name


@pytest.fixture
def packs(cluster):
    def packs(*arguments, code=0):
        remote = f"--admin-url={cluster.admin_urls[0]}", f"--admin-token={cluster.admin_token}"
        done = subprocess.run([*STARSHARD, "packs", *map(str, arguments), *remote], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    return packs


def fetch(cluster, key):
    """From the gateway that has had no part in the change."""
    url = cluster.urls[1].replace("ws", "http", 1).removesuffix("/play") + f"/packs/{key}"
    answer = eventually(lambda: (got := httpx.get(url)).is_success and got)
    assert hashlib.sha256(answer.content).hexdigest() == key
    return answer


def test_a_player_who_stays_connected_gets_a_pack_and_loses_it(cluster, dial, packs, act, tmp_path):
    for path, data in tank_files().items():
        (tmp_path / "My Tanks" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "My Tanks" / path).write_bytes(data)
    ada = dial(1).enter()
    before = ada.take("packs")

    assert "my-tanks/assets/mcheli/tanks/mule.txt:2: maxhp" in packs("add", tmp_path / "My Tanks")
    index = fetch(cluster, ada.take("packs", generation=before["generation"] + 1)["index"]).json()
    assert fetch(cluster, index["vehicles"]["mule"]["paints"][0]).content == picture()

    assert "removed my-tanks" in packs("remove", "My-Tanks")
    assert ada.take("packs", generation=before["generation"] + 2)["index"] == before["index"]
    assert [(each["method"], each["path"], each["status"]) for each in act("GET", "audit")[:2]] == [
        ("DELETE", "/api/packs/my-tanks", 204),
        ("POST", "/api/packs?name=My+Tanks", 201),
    ]


async def test_a_player_sends_in_a_pack_under_the_rule_and_an_operator_approves_it(cluster, dial, packs, act):
    # More than a connection's allowance would let through at once.
    archive = zip_of(tank_files() | {"assets/mcheli/sounds/hum.ogg": random.Random(1).randbytes(900_000)})
    async with connect(cluster.url, fresh_name(), TOKEN, radius=1) as ada:
        with pytest.raises(PackRefusedError, match="off"):
            await ada.submitter.send(archive)
        act("PATCH", "policy", rules={"pack_submissions": True})
        with pytest.raises(PackRefusedError, match="too_large: 8"):
            await ada.submitter.send(bytes(9 << 20))
        received = await ada.submitter.send(archive, "mules.zip")
        assert (received.id, received.problem_count, ada.disconnects) == ("mules", 1, 0)

    ben = dial().enter()
    assert ben.send("offer_pack", name="page.zip", size=3).take("pack_wanted")["size"] == 3
    refused = ben.send("pack_piece", offset=0, data=base64.b64encode(b"<p>").decode()).take("pack_refused")
    assert (refused["cause"], "page.zip is refused: it is no zip" in refused["detail"]) == ("bad_pack", True)

    listed = act("GET", "packs")
    assert [(pack["state"], pack["player"]) for pack in listed["packs"]] == [("waiting", ada.name)]
    assert admin(cluster, "GET", f"/api/packs/waiting/{received.hash}").content == archive
    assert "added mules" in packs("approve", received.hash[:8])
    index = fetch(cluster, ben.take("packs", generation=listed["generation"] + 1)["index"]).json()
    assert "mule" in index["vehicles"]
    act("DELETE", "packs/mules")
