import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.wire import admin, eventually


def test_probes_and_metrics_need_no_token(cluster, dial):
    world = dial().enter().me["world"]
    assert [httpx.get(cluster.admin_url + path).status_code for path in ("/healthz", "/readyz")] == [200, 200]

    def samples():
        families = text_string_to_metric_families(httpx.get(f"{cluster.admin_url}/metrics").text)
        return {
            (sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples
        }

    eventually(lambda: samples().get(("starshard_world_players", world)))
    assert samples()["starshard_gateway_players",] >= 1
    assert samples()["starshard_gateway_sent_bytes_total",] > 0


def test_a_ban_by_name_reaches_the_other_gateway_and_can_be_lifted(cluster, dial):
    ada = dial(1).enter()
    ban = admin(cluster, "POST", "/api/bans", json={"name": ada.name.upper(), "note": "griefing"}).json()
    assert ada.take("goodbye", reason="banned")["detail"] == "griefing"
    assert dial().hello(ada.name).take("goodbye")["reason"] == "banned"
    assert ban in admin(cluster, "GET", "/api/bans").json()
    assert admin(cluster, "DELETE", f"/api/bans/{ban['id']}").status_code == 204
    assert dial().enter(ada.name).is_served()


def test_a_ban_runs_out(cluster, dial):
    ada = dial().enter()
    admin(cluster, "POST", "/api/bans", json={"name": ada.name, "duration_s": 2}).raise_for_status()
    ada.take("goodbye", reason="banned")
    eventually(lambda: dial().hello(ada.name).take("welcome", "goodbye")["type"] == "welcome", pause_s=0.5)


def test_banning_one_address_behind_a_proxy_spares_the_other(cluster, dial):
    ada, ben = dial(forwarded_for="192.0.2.1").enter(), dial(forwarded_for="192.0.2.2").enter()
    admin(cluster, "POST", "/api/bans", json={"network": "192.0.2.1"}).raise_for_status()
    ada.take("goodbye", reason="banned")
    assert ben.is_served()
    assert dial(forwarded_for="192.0.2.2, 192.0.2.1").hello().take("goodbye")["reason"] == "banned"


def test_a_kick_reaches_the_other_gateway(cluster, dial):
    ada = dial(1).enter()
    eventually(lambda: ada.name in admin(cluster, "GET", "/api/players", params={"prefix": ada.name}).text)
    assert admin(cluster, "POST", "/api/kicks", json={"name": ada.name}).status_code == 204
    ada.take("goodbye", reason="kicked")
    assert admin(cluster, "POST", "/api/kicks", json={"name": "nobody"}).status_code == 404


@pytest.mark.parametrize(
    "ban", [{}, {"name": "a", "network": "192.0.2.9"}, {"name": "a\0"}, {"network": "x"}, {"name": "a", "note": "\0"}]
)
def test_a_bad_ban_is_refused(cluster, ban):
    assert admin(cluster, "POST", "/api/bans", json=ban).status_code == 422


def test_a_huge_body_is_refused(cluster):
    assert admin(cluster, "POST", "/api/bans", json={"name": "a", "note": "x" * 100_000}).status_code == 413
