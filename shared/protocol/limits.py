"""The figures that both ends of a connection must agree on."""

VERSION = 1
TICK_S = 0.05

MAX_FRAME_BYTES = 65_536
"""Of a frame from a client."""
MESSAGES_PER_S, MESSAGE_BURST = 150, 1_000
"""A message counts once, and once more for every `MESSAGE_UNIT_BYTES`."""
MESSAGE_UNIT_BYTES = 512
WHO_COST, ESCAPE_COST, COMPLAIN_COST, COMMAND_COST = 50, 100, 100, 10
"""In further messages: the first takes a walk through the roster, the others a transaction or a long reply."""
HELLO_TIMEOUT_S = 10
LOAD_TEST_HEADER = "Starshard-Load-Test"
MAX_UNANSWERED = 64

MAX_RADIUS = 10
"""Columns. A window and the area of interest must both be narrower than the smallest asteroid, 24 columns."""
ANNOUNCED_RADIUS = 4
PULL_DEPTH = 8
"""Sections below the ground, or below the player if that is lower, that may be pulled."""
MAX_PULL_RANGES = 512
MAX_UNREPORTED = 4_095
HASH_BYTES = 8

NAME_CHARACTERS = 24
CHAT_CHARACTERS, CHAT_INTERVAL_S = 200, 0.7

REACH_BLOCKS, CONTAINER_BLOCKS, STATION_BLOCKS = 8, 6, 3
BASE_BLOCKS = 8
"""A base claims the cube that reaches this far from its core."""
BEACONS_PER_PLAYER, BEACONS_PER_WORLD = 4, 1_000
MAX_CRAFTS = 999
BODY_HEIGHT = 1.8
WALK_SPEED, FLY_SPEED, JUMP_SPEED, FALL_SPEED = 6.0, 12.0, 7.0, 60.0
"""Blocks a second."""
GRAVITY = 20.0
"""Blocks a second squared, before the body's factor."""
TOOL_HIT_S, HAND_HIT_S = 0.28, 0.22
PLACES_PER_S = 10
TRAVEL_INTERVAL_S = 1.0

FULL = 100
"""Health, hunger and energy, and oxygen without a tank."""
DOOR_BLOCKS, VENDOR_BLOCKS, BOARD_BLOCKS, VEHICLE_BLOCKS, TAMING_BLOCKS, SCAN_BLOCKS = 3, 4, 4, 4, 6, 16
SLIDING_BLOCKS, SLIDING_SHUT_S = 2.8, 1.4
"""A sliding door is open while a player is this near, and for this long after. Clients work that out."""
FIST_DAMAGE, FIST_BLOCKS, FIST_COOLDOWN_S = 2, 6, 1.0
CLIMB_SPEED, JETPACK_SPEED = 4.0, 6.5
BEAM_PADS_PER_PLAYER, CAPSULES_MARKED, COMPANIONS_PER_WORLD = 8, 16, 6
BEAM_ENERGY, BEAM_COOLDOWN_S, RECALL_ENERGY, RECALL_COOLDOWN_S, CALL_COOLDOWN_S = 6, 6.0, 10, 30.0, 5.0
WORLD_COMMANDS = ("give", "tp", "time", "weather", "fly", "god", "build")
"""These go in a `command`. Any other line that starts with a slash goes in a `say`."""
