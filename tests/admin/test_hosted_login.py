"""Passwords, JWTs and the queue."""

import time
from unittest.mock import patch

import jwt
import pytest

from gateway.admission import DeniedError
from gateway.identity import IdentityProvider
from shared.protocol.limits import LOAD_TEST_HEADER
from shared.settings import Settings
from tests.admin.conftest import LOAD_TEST_TOKEN
from tests.admin.hosting import Provider, gateway_with
from tests.admin.test_policy import fate
from tests.wire import admin, eventually, fresh_name, query

LOAD_TEST, LOAD_TEST_FLAG = {LOAD_TEST_HEADER: LOAD_TEST_TOKEN}, f"--load-test-token={LOAD_TEST_TOKEN}"


@pytest.fixture
def provider():
    with Provider() as serving:
        yield serving


def test_a_password_is_asked_of_all_but_a_prompt_resume_and_cannot_be_guessed_at_speed(cluster, dial):
    with gateway_with(cluster, "--server-password=Sesam öffne", "--trusted-proxies=127.0.0.1", LOAD_TEST_FLAG) as url:
        name = fresh_name()
        assert [fate(dial(url), name, password=each) for each in ("", "sesam")] == ["needs_password", "wrong_password"]
        assert admin(cluster, "GET", f"/api/players/{name}").status_code == 404
        ada = dial(url).enter(name, password="Sesam öffne ")
        assert fate(dial(url), name, resume=ada.welcome["login"]) == "in"
        ben = dial(url).enter(password="Sesam öffne")
        ben.send("move_stack", seq=1, world=ben.me["world"], slot=0, to_slot=0, amount=1).take("answer")
        ben.close()
        eventually(lambda: query(cluster.postgres_url, _A_DAY_AGO, ben.name))
        assert fate(dial(url), ben.name, resume=ben.welcome["login"]) == "needs_password"
        assert fate(dial(url, LOAD_TEST)) == "in"

        def guess(password, address):
            return fate(dial(url, {"X-Forwarded-For": address}), password=password)

        assert {guess(str(n), f"2001:db8::{n}") for n in range(10)} == {"wrong_password"}
        assert [guess("Sesam öffne", address) for address in ("2001:db8::99", "192.0.2.1")] == ["too_fast", "in"]


_A_DAY_AGO = """WITH aged AS (
    UPDATE players SET saved_at = now() - interval '1d', present = true
    WHERE id = (SELECT id FROM accounts WHERE name = $1) AND NOT present RETURNING id
) UPDATE logins SET at = now() - interval '1d' WHERE player IN (SELECT id FROM aged) RETURNING 1"""


def test_a_subject_keeps_its_player_on_any_device_and_nobody_else_has_it(cluster, dial, provider, act):
    with gateway_with(cluster, *provider.flags) as url:
        ada, ben = provider.token("ada"), provider.token("ben")
        name = dial(url).enter().name  # from before there was a provider
        assert fate(dial(url), name, token="x" * 20, jwt=ben) == "wrong_token"
        assert fate(dial(url), name, jwt=ada) == "in"
        assert [fate(dial(url), name), fate(dial(url), name, jwt=ben)] == ["needs_sign_in", "wrong_token"]
        phone = dial(url).enter("Other Name", token="y" * 20, jwt=ada)
        assert phone.welcome["name"] == name
        expired = provider.token("ada", exp=time.time() - 600)
        assert fate(dial(url), name, token="y" * 20, jwt=expired, resume=phone.welcome["login"]) == "in"
        assert fate(dial(url), name, token="y" * 20, jwt=expired) == "needs_sign_in"
        assert fate(dial(url), name, jwt=expired) == "needs_sign_in"  # on the first device
        ban = act("POST", "bans", name=name)
        assert fate(dial(url), "Third Name", jwt=ada) == "banned"
        act("DELETE", f"bans/{ban['id']}")
        assert provider.fetches == 1
    with gateway_with(cluster, *provider.flags, "--jwt-required", LOAD_TEST_FLAG) as url:
        assert [fate(dial(url)), fate(dial(url), jwt=ben), fate(dial(url, LOAD_TEST))] == ["needs_sign_in", "in", "in"]


def verifier(provider):
    return IdentityProvider(Settings(jwks_url=f"{provider.url}/keys", jwt_issuer=provider.url, jwt_audience="game"))


async def denial(checker, token):
    with pytest.raises(DeniedError) as raised:
        await checker.subject_of(token)
    return raised.value.args[0]


async def test_only_the_providers_own_fresh_token_for_this_game_counts(provider):
    checker, claims = verifier(provider), jwt.decode(provider.token("ada"), options={"verify_signature": False})
    assert await checker.subject_of(provider.token("ada")) == f"{provider.url} ada"
    with Provider() as impostor:
        forged = impostor.token("ada", iss=provider.url)
    unsigned = [
        jwt.encode(claims, key, algorithm, {"kid": "first"}) for key, algorithm in ((None, "none"), ("k" * 32, "HS256"))
    ]
    changes = (
        {"aud": "shop"},
        {"aud": None},
        {"iss": "http://other"},
        {"exp": None},
        {"exp": 1},
        {"sub": None},
        {"sub": "\0"},
    )
    for token in (forged, *unsigned, *(provider.token("ada", **change) for change in changes), "a.b.c", "ö"):
        assert await denial(checker, token) == "needs_sign_in"


async def test_a_new_key_is_fetched_but_not_at_every_try_and_known_keys_outlast_an_outage(provider):
    checker, now_s = verifier(provider), time.monotonic()
    await checker.subject_of(provider.token("ada"))
    provider.add_key("second")
    assert [await denial(checker, provider.token("ada", "second")), provider.fetches] == ["needs_sign_in", 1]
    with patch("gateway.identity.time") as clock:
        clock.monotonic.return_value = now_s + 30
        await checker.subject_of(provider.token("ada", "second"))
        provider.add_key("third")
        provider.is_down, clock.monotonic.return_value = True, now_s + 3_600
        await checker.subject_of(provider.token("ada"))
        assert [await denial(checker, provider.token("ada", "third")), provider.fetches] == ["server_busy", 3]


def test_one_queue_spans_two_gateways_and_some_may_pass_it(cluster, dial, act):
    friend = dial().enter()
    act("PUT", f"players/{friend.name}/role", role="priority")
    friend.close()
    flags = "--max-players=2", "--max-queue=2", LOAD_TEST_FLAG

    def counts():
        return [act("GET", "status")[key] for key in ("players", "queued")]

    def heard_everywhere(players, queued):
        eventually(lambda: counts() == [players, queued])
        time.sleep(1.5)  # gateways exchange their rosters each second

    with gateway_with(cluster, *flags) as one, gateway_with(cluster, *flags) as other:
        heard_everywhere(0, 0)
        ada, ben = dial(one).enter(), dial(one).enter()
        heard_everywhere(2, 0)
        first, quitter, third = waiting = [dial(one), dial(other), dial(one)]
        for place, wire in enumerate(waiting, 1):
            wire.hello().take("queued", place=place)
        assert fate(dial(one)) == "server_full"
        for passing, name in ((dial(one), friend.name), (dial(one, LOAD_TEST), None)):
            passing.enter(name).close()
        ben = dial(other).enter(ben.name, resume=ben.welcome["login"])
        heard_everywhere(2, 3)

        quitter.close()
        third.unread.clear()
        third.take("queued", place=2)
        ada.close()
        first.take("entered")
        heard_everywhere(2, 1)
        assert third.take("queued", place=1)
        ben.close()
        third.take("entered")
