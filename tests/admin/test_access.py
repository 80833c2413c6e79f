import json
import re
import secrets

import httpx
import pytest

from gateway.admin.access import Scope
from tests.wire import admin, eventually, query


def routes(cluster):
    paths = httpx.get(f"{cluster.admin_url}/openapi.json").json()["paths"]
    assert {path for path in paths if not path.startswith("/api/")} == {"/healthz", "/readyz", "/metrics"}
    found = [
        (method, re.sub(r"[{}]", "", path), operation["security"][0]["HTTPBearer"])
        for path, methods in paths.items()
        for method, operation in methods.items()
        if path.startswith("/api/")
    ]
    assert len(found) >= 40
    return found


def call(cluster, token, method, path, gateway=0, **options):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return httpx.request(method, cluster.admin_urls[gateway] + path, headers=headers, **options)


@pytest.fixture
def token(act):
    return lambda *scopes, **more: act("POST", "tokens", **{"name": secrets.token_hex(4), "scopes": scopes, **more})[
        "token"
    ]


def test_every_route_refuses_a_missing_or_wrong_token_whatever_it_is_sent(cluster):
    wrong = [
        "Bearer wrong",
        "Bearer wröng".encode(),
        "Bearer",
        f"Basic {cluster.admin_token}",
        "Bearer starshard_" + "0" * 48,
    ]
    with httpx.Client() as http:
        for method, path, _ in routes(cluster):
            for headers in ({}, *({"Authorization": each} for each in wrong)):
                answer = http.request(method, cluster.admin_url + path, headers=headers, content="{")
                assert answer.status_code == 401, (method, path, headers)


def test_every_route_refuses_a_token_with_all_scopes_but_its_own(cluster, token):
    lacking = {scope: token(*set(Scope) - {scope}) for scope in Scope}
    for method, path, scopes in routes(cluster):
        if path != "/api/me":
            (scope,) = scopes
            answer = call(cluster, lacking[scope], method, path, json={})
            assert (answer.status_code, answer.json()["detail"].endswith(f"lacks the scope {scope}")) == (403, True), (
                path
            )
            assert scope != Scope.READ or method == "get"


def test_a_token_is_stored_hashed_and_ends_everywhere_when_revoked_or_run_out(cluster, act, token):
    brief, revoked = token("read", duration_s=1), token("read", name="grafana@ops")
    assert call(cluster, revoked, "GET", "/api/me", 1).json() == {"name": "grafana@ops", "scopes": ["read"]}
    stored = str(
        query(cluster.postgres_url, "SELECT t::text FROM admin_tokens t UNION SELECT a::text FROM admin_acts a")
    )
    assert revoked[-40:] not in stored + (cluster.data / "logs/gateway.log").read_text()
    for name in ("grafana@ops", "Root"):
        assert admin(cluster, "POST", "/api/tokens", json={"name": name, "scopes": ["read"]}).status_code == 409
    act("DELETE", "tokens/grafana@ops")
    assert call(cluster, revoked, "GET", "/api/status", 1).status_code == 401
    eventually(lambda: call(cluster, brief, "GET", "/api/status").status_code == 401)


def test_a_token_cannot_make_a_stronger_or_a_longer_lived_one(cluster, token, act):
    brief = token("admin", name="brief", duration_s=3_600)
    call(cluster, brief, "POST", "/api/tokens", json={"name": "heir", "scopes": ["admin"]})
    ends = {each["name"]: each["until"] for each in act("GET", "tokens")}
    assert ends["heir"] == ends["brief"]
    asked = {"name": "stronger", "scopes": ["backup"]}
    assert call(cluster, token("admin"), "POST", "/api/tokens", json=asked).status_code == 403


def test_the_audit_log_has_acts_refusals_and_downloads_but_no_looks(cluster, act, token):
    secret = token("read", "moderate", "backup", name="night-shift")
    call(cluster, secret, "GET", "/api/status")
    call(cluster, secret, "POST", "/api/bans", content=" " * 9_000 + '{"name": "Vandal", "note": "lava"}')
    call(cluster, secret, "PATCH", "/api/policy", content=b'{"greeting": "\0\xff"}')
    call(cluster, secret, "GET", "/api/backup", timeout=60)
    acts = act("GET", "audit?token=night-shift")
    assert [(each["path"], each["status"] // 100) for each in acts] == [
        ("/api/backup", 2),
        ("/api/policy", 4),
        ("/api/bans", 2),
    ]
    assert (acts[2]["address"], "lava" in acts[2]["body"]) == ("127.0.0.1", True)
    assert act("GET", "audit?player=VANDAL") == acts[2:]
    assert act("GET", "backups")[0]["place"] == "download"


@pytest.mark.parametrize("text", ["\0", "\ud800", "a" * 3_000, "%", "'; --", "\n"])
def test_no_odd_text_makes_a_route_fail(cluster, text):
    quoted = "".join(f"%{byte:02x}" for byte in text.encode(errors="surrogatepass"))
    headers = {"Authorization": f"Bearer {cluster.admin_token}", "Content-Type": "application/json"}
    asks = [
        ("GET", f"{path}={quoted}", None)
        for path in ("accounts?prefix", "logs?containing", "audit?player", "audit?token")
    ]
    asks += [
        (method, f"{path}/{quoted}", None) for method in ("GET", "DELETE") for path in ("players", "allowed", "tokens")
    ]
    for path, key in (("announcements", "text"), ("kicks", "name"), ("tokens", "name"), ("rollbacks", "world")):
        asks.append(("POST", path, {key: text}))
    with httpx.Client(base_url=f"{cluster.admin_url}/api/", headers=headers) as http:
        for method, path, body in asks:
            assert http.request(method, path, content=body and json.dumps(body)).status_code < 500, (method, path)
