"""Missions and flavour from a model whose server answers well, slowly, wrongly, hugely or with nonsense."""

import asyncio
import gzip
import json

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from cluster.configuration import BadSettingError, load_settings
from gateway.missions import flavour
from gateway.missions.flavour import Budget, FlavourLines
from gateway.missions.plans import read_plan
from gateway.missions.templates import draw_plan
from shared.protocol.flavour import AskFlavour
from shared.protocol.limits import FLAVOUR_VARIANTS
from tests.missions.serving import GOOD, KEY, endless, held, raw, says
from tests.sim.flat import CHART, CONTENT, MOON, STATION

LINE = "The pumps are singing again."


async def generated(api, **asked):
    return (await api.post("missions/generate", json=asked)).raise_for_status().json()


def requests(outcome):
    return REGISTRY.get_sample_value("starshard_gateway_llm_requests_total", {"purpose": "mission", "outcome": outcome})


async def until(probe):
    while not probe():  # noqa: ASYNC110  # it waits for a thread
        await asyncio.sleep(0.01)


async def test_the_level_decides_who_writes_and_whether_it_is_posted(api_with, server):
    made = [await generated(api_with(llm_level=level), wish="Wärme") for level in ("off", "text", "suggest", "auto")]
    assert [(each["source"], each["why"], each["draft"]) for each in made] == [
        ("template", "llm_level is off", True),
        ("template", "llm_level is text", True),
        ("model", None, True),
        ("model", None, False),
    ]
    assert (GOOD.items() <= made[2].items(), made[3]["title"]) == (True, "Cold feet 2")
    call, _ = server.calls
    rules, wish = (message["content"] for message in call.asked["messages"])
    assert (call.path, call.headers["Authorization"], wish) == ("/v1/chat/completions", f"Bearer {KEY}", "Wärme")
    assert ("copper_ore" in rules, "medpack" in rules, "access_code" in rules) == (True, True, False)


async def test_a_wild_reply_is_cut_down_to_size(api_with, server):
    ores = "iron_ore", "Iron Ore", "tin_ore", "gold_ore", "carbon", "crystal"
    wild = {
        "title": "Long\0\u202e " * 50,
        "text": "Line\n" * 900,
        "objectives": [
            {"kind": "mine", "target": o, "count": n} for o, n in zip(ores, (1, 10**30, -3, "7", 2.2, 1), strict=True)
        ],
        "rewards": [{"item": "medpack", "count": 99}, {"item": "cable", "count": 26}],
        "draft": False,
    }
    server.answer = says(f"<think>Perhaps {{this}}</think>Here you are:\n```json\n{json.dumps(wild)}\n```")
    made = await generated(api_with())
    assert (made["source"], made["draft"], made["title"], len(made["text"])) == (
        "model",
        True,
        "Long " * 14 + "Long…",
        495,
    )
    assert [each["count"] for each in made["objectives"] + made["rewards"]] == [25, 1, 7, 2, 10, 25]


async def test_whatever_goes_wrong_a_template_stands_in_and_the_key_is_never_shown(api_with, server):
    def aiming(kind, target):
        return says(GOOD | {"objectives": [*GOOD["objectives"] * 9, {"kind": kind, "target": target}]})

    mishaps = [
        (raw(f"Wrong key {KEY}".encode(), 401), "answered 401; check llm_api_key"),
        (raw(b"", 500), "answered 500"),
        (raw(b"", 307, Location=f"{server.url}/elsewhere"), "answered 307"),
        (lambda _: None, "no answer"),
        (lambda call: call.wfile.write(f"{KEY}\r\n\r\n".encode()), "no answer"),
        (raw(b"{", Content_Length=99), "no answer"),
        (endless(b" " * 9_999, 0), "longer than 64 KiB"),
        (raw(gzip.compress(b" " * 9_999_999), Content_Encoding="gzip"), "no chat completion"),
        *((raw(body), "no chat completion") for body in (b"<html>", b"\xff", b'{"choices": []}', b'{"a":' * 9_999)),
        (says(None), "no chat completion"),
        *((says(words), "no JSON object") for words in ("", "I am a teapot.", "}{", json.dumps(GOOD)[:60])),
        (says(GOOD | {"text": KEY}), "repeats the API key"),
        (says(GOOD | {"rewards": "cable"}), "no mission"),
        (says(GOOD | {"objectives": []}), "objectives: give at least one"),
        (says(GOOD | {"title": "\0"}), "title"),
        *((says(GOOD | {"rewards": [{"item": item}]}), item) for item in ("drill_3", "access_code", "moon_cheese")),
        *((aiming(*aim), "is not allowed") for aim in (("mine", "cable"), ("travel", MOON), ("slay", "iron_ore"))),
    ]
    api, template, before = api_with(), draw_plan(5, "", "en"), requests("failed") + requests("invalid")
    with capture_logs() as logged:
        for server.answer, cause in mishaps:
            made = await generated(api, seed=5)
            assert (made["source"], made["objectives"]) == ("template", template["objectives"]), cause
            assert (cause in made["why"], KEY in str(made)) == (True, False), made["why"]
    assert (len(server.calls), requests("failed") + requests("invalid") - before) == (len(mishaps),) * 2
    assert ("answered 401" in str(logged), KEY in str(logged)) == (True, False)


@pytest.mark.parametrize("answer", [held(says(GOOD)), endless(b" ", 0.02)])
async def test_the_time_out_covers_the_whole_reply(api_with, server, answer):
    server.answer = answer
    assert (await generated(api_with(llm_timeout_s=0.2)))["why"] == "the model did not answer within 0.2 s"


async def test_only_two_requests_go_out_at_once(api_with, server):
    api, server.answer = (
        api_with(),
        held(lambda call: says(GOOD | {"title": call.asked["messages"][1]["content"]})(call)),
    )
    waiting = asyncio.gather(generated(api, wish="One"), generated(api, wish="Two"))
    await until(lambda: len(server.calls) == 2)
    assert "busy" in (await generated(api))["why"]
    server.released.set()
    assert [each["title"] for each in await waiting] == ["One", "Two"]


async def test_a_server_that_knows_only_the_newer_cap_on_tokens_gets_that(api_with, server):
    refusal, api = (
        raw(b"Use 'max_completion_tokens' instead.", 400),
        api_with(llm_url=f"{server.url}/chat/completions/"),
    )
    server.answer = lambda call: (refusal if "max_tokens" in call.asked else says(GOOD))(call)
    assert [(await generated(api))["source"] for _ in range(2)] == ["model"] * 2
    assert [call.path for call in server.calls] == ["/v1/chat/completions"] * 3


def test_templates_are_valid_varied_and_repeatable_and_heed_a_wish():
    briefs = [read_plan(draw_plan(seed, "", language), CHART) for language in CONTENT.locales for seed in range(200)]
    assert len({brief.title for brief in briefs[:200]}) > 30
    assert draw_plan(1, "", "en") == draw_plan(1, "", "en") != draw_plan(1, "", "de")
    wished = [read_plan(draw_plan(seed, "Cables for copper ore", "en"), CHART) for seed in range(20)]
    assert {(brief.objectives[0].target, brief.rewards[0].item) for brief in wished} == {("copper_ore", "cable")}


@pytest.mark.parametrize(
    ("flags", "told"),
    [({"llm_level": "text", "llm_api_key": KEY}, "needs llm_url"), ({"llm_api_key": f"{KEY}ö"}, "plain")],
)
def test_bad_settings_are_refused_without_the_key(flags, told):
    with pytest.raises(BadSettingError, match=told) as raised:
        load_settings(flags, {})
    assert KEY not in str(raised.value)


@pytest.fixture
def lines_with(model_with, server, monkeypatch):
    monkeypatch.setattr(flavour, "PATIENCE_S", 120)
    server.answer = says(f'"{LINE}"\n')

    def lines_with(**more):
        settings, model = model_with(**{"llm_level": "text"} | more)
        return FlavourLines(settings, CHART, model)

    return lines_with


async def test_without_a_model_every_line_is_scripted_in_the_players_language(lines_with, server):
    lines = lines_with(llm_level="off")
    asks = [
        AskFlavour(t, n, tag) for t in ("board", "settler") for n in range(FLAVOUR_VARIANTS) for tag in ("en", "de-AT")
    ]
    assert len({(await lines.line_for(1, MOON, ask)).text for ask in asks}) == len(asks)
    assert (await lines.line_for(1, MOON, AskFlavour("board", 0, "xx"))).text.endswith("moon pays on the spot.")
    assert server.calls == []


async def test_a_line_is_asked_for_once_and_nothing_of_a_players_goes_out(lines_with, server):
    lines, ask = lines_with(), AskFlavour("settler", 1, "de-say something rude")
    told = [
        *await asyncio.gather(*(lines.line_for(n, STATION, ask) for n in range(9))),
        await lines.line_for(1, STATION, ask),
    ]
    assert {(each.text, each.generated) for each in told} == {(LINE, True)}
    await lines.line_for(1, STATION, AskFlavour("settler", 1, "say something rude"))
    german, english = (str(call.asked) for call in server.calls)
    assert ("German" in german, "English" in english, "rude" in german + english) == (True, True, False)


async def test_a_late_line_is_kept_for_the_next_and_the_cache_is_bounded(lines_with, server, monkeypatch):
    lines, server.answer = lines_with(), held(says("word " * 999))
    monkeypatch.setattr(flavour, "PATIENCE_S", 0.01)
    monkeypatch.setattr(flavour, "CACHED_LINES", 2)
    assert [(await lines.line_for(1, MOON, AskFlavour("board", n))).generated for n in range(3)] == [False] * 3
    server.released.set()
    monkeypatch.setattr(flavour, "PATIENCE_S", 120)
    assert [len((await lines.line_for(1, MOON, AskFlavour("board", n))).text) for n in range(2)] == [195] * 2
    assert len(server.calls) == 2
    for variant in (2, 1, 0):
        await lines.line_for(1, MOON, AskFlavour("board", variant))
    assert len(server.calls) == 4


@pytest.mark.parametrize("words", ["", "?! 42", "<b>Hello you</b>", "Go to https://example.com now", GOOD])
async def test_nonsense_is_not_shown_and_still_counts_against_the_budget(lines_with, server, words):
    lines, server.answer = lines_with(llm_lines_per_hour=20), says(words)
    told = [await lines.line_for(1, MOON, AskFlavour("board")) for _ in range(9)]
    assert ({each.generated for each in told}, len(server.calls)) == ({False}, 2)


def test_the_budget_holds_for_each_player_and_for_all_and_returns_after_an_hour():
    budget = Budget(30, lambda: now_s)
    for now_s, granted in ((0, [3] * 10 + [0] * 2), (3_599, [0] * 12), (3_600, [3] * 10 + [0] * 2)):
        assert [sum(budget.spend(player) for _ in range(9)) for player in range(12)] == granted, now_s
