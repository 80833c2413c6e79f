"""Time of day and weather. Both follow from the galaxy's clock, so they go on through a failover."""

from shared.protocol import codec
from shared.protocol.ground import Sky
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.world import World
from worldgen.dice import Dice

WEATHERS = "clear", "cloud", "rain", "storm", "fog"
STEP_S = 25
_FIRST_TIME = 0.35
_STORM, _CALMEST_FOG = 3, 1
_WARMTH = 2, 0, -4, -8
_FOG_CHANCE = 0.08
_REPLAYED_STEPS = 48
"""After this many, the weather has forgotten how it began."""
_SET_WEATHER_S = 300


def time_of_day(world: World) -> float:
    """At x = 0, as a share of a day from midnight."""
    shift: float = world.notes.get("time_shift", 0.0)
    return (world.clock_s / world.facts.nature.day_s + _FIRST_TIME + shift) % 1


def set_time(world: World, time: float) -> None:
    world.note("time_shift", (world.notes.get("time_shift", 0.0) + time - time_of_day(world)) % 1)
    world.sky_step = None


def set_weather(world: World, weather: str) -> None:
    world.note("weather", [weather, world.clock_s + _SET_WEATHER_S])
    world.sky_step = None


def sky_now(world: World) -> Sky:
    nature, (weather, is_foggy) = world.facts.nature, world.weather
    return Sky(
        day_s=nature.day_s,
        time=time_of_day(world),
        weather=weather,
        fog=is_foggy,
        temperature=nature.temperature + (_WARMTH[weather] if weather >= 0 else 0),
        swing=6 if nature.atmosphere == "breathable" else 16,
        dusty=nature.is_dusty,
        shifts=tuple((world.rules.block_ids[key], shift) for key, shift in nature.weather_shifts.items()),
    )


def turn_sky(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if (step := int(world.clock_s // STEP_S)) != world.sky_step:
        world.sky_step, world.weather = step, _weather_at(world, step)
        outbox.send_to_all(list(world.players), codec.encode(sky_now(world)))


def _weather_at(world: World, step: int) -> tuple[int, bool]:
    """With whether there is fog."""
    nature = world.facts.nature
    if nature.atmosphere == "none" or nature.is_void:
        return -1, False
    name, until_s = world.notes.get("weather", ("", 0.0))
    if name in WEATHERS and world.clock_s < until_s:
        return (_CALMEST_FOG, True) if name == "fog" else (WEATHERS.index(name), False)
    weather, is_foggy = 0, False
    for earlier in range(max(step - _REPLAYED_STEPS, 1), step + 1):
        dice = Dice(nature.seed, world.facts.id, "weather", str(earlier))
        weather = min(weather + 1, _STORM) if dice.chance(nature.storm_chance) else max(weather - 1, 0)
        is_foggy = weather <= _CALMEST_FOG and dice.chance(_FOG_CHANCE)
    return weather, is_foggy
