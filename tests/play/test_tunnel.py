"""`starshard tunnel` before a real gateway."""

import asyncio
import subprocess

import httpx

from cluster.tunnel.recording import read_recording
from loadtest import connect
from loadtest.own_cluster import STARSHARD
from tests.tunnel.running import Tunnel
from tests.wire import TOKEN, Wire, fresh_name


async def test_clients_of_both_encodings_play_through_it_and_its_recording_prints_the_same(cluster, tmp_path):
    def speak_json():
        ben, faulty = Wire(tunnel.url).enter(), Wire(tunnel.url).hello(terrain=TOKEN)
        assert (ben.is_served(), faulty.take("goodbye")["reason"]) == (True, "malformed")
        for wire in (ben, faulty):
            wire.close()

    with Tunnel(cluster.url, f"--record={tmp_path / 'play'}") as tunnel:
        async with connect(tunnel.url, fresh_name(), TOKEN, radius=1, start_at=(40, 400)) as ada:
            await asyncio.to_thread(speak_json)
            await ada.place((ada.spot[0], ada.spot[1] + 3, ada.spot[2]), "glass")
            assert (ada.disconnects, ada.session.other_gateways) == (0, ())
        async with httpx.AsyncClient(trust_env=False) as browser:
            for path in ("locales/de.json", "nothing"):
                pages = tunnel.page, f"http://127.0.0.1:{cluster.port}/"
                through, direct = [await browser.get(page + path) for page in pages]
                assert (through.status_code, through.content) == (direct.status_code, direct.content)

    for words in (" 1 > place seq=1", " 1 < answer seq=1 refusal=null", " 2 < pong", " 3 > [withheld]", "nothing 404"):
        assert words in tunnel.printed
    assert TOKEN not in tunnel.printed + repr(list(read_recording(tmp_path / "play")))
    again = await asyncio.to_thread(subprocess.check_output, [*STARSHARD, "tunnel", "--read", tmp_path / "play"])
    assert again.decode() == tunnel.printed
