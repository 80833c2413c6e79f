"""A player who keeps to the rules, without flight and behind a bad connection, is never snapped back."""

import asyncio
import random
import time
from contextlib import asynccontextmanager, suppress

import pytest

from loadtest import connect
from loadtest.own_cluster import LocalCluster
from tests.length import LONG
from tests.wire import TOKEN, eventually, fresh_name, query
from tests.worldgen.worlds import CONTENT, IDS, is_any, read_box
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain

SEED, PLAYED_S = 1, 300 if LONG else 15
WATCH = """(() => {
    const { body } = game.walker, { torus } = game.streaming.terrain;
    window.did = { xSeam: 0, zSeam: 0, swam: 0, stood: 0, jumped: 0 };
    let [was, goal, untilMs] = [[...body.position], null, 0];
    const watch = (nowMs) => {
        const [x, , z] = body.position;
        did.xSeam += Math.abs(x - was[0]) > 100;
        did.zSeam += Math.abs(z - was[2]) > 100;
        did.swam += body.isSwimming;
        did.stood += body.onGround;
        did.jumped += !body.isSwimming && body.velocity[1] > 1;
        was = [...body.position];
        const [dx, , dz] = goal ? torus.offset(was, goal) : [0, 0, 0];
        if (nowMs > untilMs || Math.hypot(dx, dz) < 2) {
            [goal, untilMs] = [GOALS[0], nowMs + 6000];
            GOALS.push(GOALS.shift());
        }
        game.walker.yaw = ((Math.atan2(dx, dz) * 180) / Math.PI + 360) % 360;
        requestAnimationFrame(watch);
    };
    requestAnimationFrame(watch);
})()"""


def shore_on_both_seams():
    """A body with both sea and land where its seams cross, and a place of each there."""
    recipe = new_recipe(SEED, GalaxyOptions(), CONTENT)
    for body in generate_galaxy(recipe).bodies.values():
        seam = body.torus.depth // 2
        wet = is_any(read_box(Terrain(recipe, body, IDS), [-1, 0], [seam // 16 - 1, seam // 16], 2, 4), ["water"])
        depths = wet.sum(axis=2)
        if depths.max() >= 3 and 0.25 < (depths == 0).mean() < 0.75:
            deepest = divmod(int(depths.argmax()), 32)
            dry = max(
                ((x, z) for x in range(32) for z in range(32)),
                key=lambda at: (abs(at[0] - deepest[0]) + abs(at[1] - deepest[1])) * (depths[at] == 0),
            )
            return body, [[x - 16, 0, seam + z - 16] for x, z in (deepest, (10, 10), (22, 22), dry, (22, 10), (10, 22))]
    raise AssertionError("no body has such a shore")


@asynccontextmanager
async def jittery_proxy(port):
    """Each way takes 150 ms on average, from 50 to 250, and keeps its order."""
    dice = random.Random(1)

    async def carry(reader, writer):
        loop, due_s = asyncio.get_running_loop(), 0.0
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                due_s = max(due_s + 0.002, loop.time() + dice.uniform(0.05, 0.25))
                loop.call_at(due_s, writer.write, data)
        await asyncio.sleep(due_s + 0.01 - loop.time())
        writer.close()

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/play"


@pytest.mark.timeout(PLAYED_S + 300)
async def test_walking_jumping_and_swimming_over_both_seams_is_never_undone(tmp_path, open_tab):
    (body, goals), name = shore_on_both_seams(), fresh_name()
    with LocalCluster(tmp_path, f"--seed={SEED}", "--preset=coop", "--warm-shards=1") as cluster:
        async with connect(cluster.url, name, TOKEN):
            pass
        landing = (
            "UPDATE players SET world = $1, x = 0.5, y = NULL, z = $2 WHERE NOT present AND y IS NOT NULL RETURNING 1"
        )
        await asyncio.to_thread(
            eventually, lambda: query(cluster.postgres_url, landing, body.id, body.torus.depth / 2 - 0.5)
        )
        async with jittery_proxy(cluster.port) as url:
            tab = await open_tab(url, identities=[{"name": name, "token": TOKEN}])
            await tab.log_in(name)
            await tab.until_drawn()
            await tab.page.evaluate(f"window.GOALS = {goals}")
            await tab.read(WATCH)
            await tab.page.keyboard.down("KeyW")
            started_s, dice = time.monotonic(), random.Random(2)
            while time.monotonic() < started_s + PLAYED_S or not all((await tab.read("did")).values()):
                await tab.page.keyboard.press(
                    dice.choice(["Space", "Space", "KeyA", "KeyD"]), delay=dice.uniform(50, 900)
                )
            await tab.page.keyboard.up("KeyW")
            await tab.until("!game.walker.body.velocity[0] && !game.walker.body.velocity[2]")
            await tab.page.wait_for_timeout(1_000)
            print(await tab.read("({ ...did, walked: game.walker.walkedBlocks, ping: game.line.pingMs })"))
            assert await tab.read("[game.walker.snaps, game.session.visit, game.session.welcome.flight]") == [
                0,
                1,
                False,
            ]

            await tab.read("game.walker.body.position[1] += 40")  # that the server is in fact checking
            await tab.until("game.walker.snaps")
            await tab.page.close()
