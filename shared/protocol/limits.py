"""The figures that both ends of a connection must agree on."""

VERSION = 1
TICKS_PER_S = 20
TICK_S = 1 / TICKS_PER_S

MAX_FRAME_BYTES = 65_536
"""Of a frame from a client."""
MESSAGES_PER_S, MESSAGE_BURST = 150, 1_000
"""A message counts once, and once more for every `MESSAGE_UNIT_BYTES`."""
MESSAGE_UNIT_BYTES = 512
WHO_COST, ESCAPE_COST, COMPLAIN_COST, COMMAND_COST, BROWSE_COST = 50, 100, 100, 10, 50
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
WORLD_COMMANDS = ("give", "tp", "time", "weather", "fly", "god", "build", "module", "story")
GATEWAY_COMMANDS = ("rule", "kick", "mute", "unmute", "ban", "unban", "mission")
"""These go in a `say`. Any other line that starts with a slash goes in a `command`, as it may be a plugin's."""

REACHES = ("body", "system", "galaxy")
"""Of radios 1, 2 and 3."""
TRADE_BLOCKS = 8
ALLIES_PER_PLAYER = 100
"""With those who have been asked."""
POSTINGS_PER_PLAYER, POSTINGS_PER_PAGE, JOBS_PER_PLAYER, CONTRACTS_PER_BOARD = 10, 20, 10, 3
TITLE_CHARACTERS, BRIEF_CHARACTERS = 80, 500
MISSION_PARTS, MISSION_AMOUNT = 8, 999
"""The most objectives or rewards, and the most that an objective may ask for."""
FLAVOUR_VARIANTS, FLAVOUR_CHARACTERS = 6, 200

RIGS_PER_PLAYER, RIGS_PER_WORLD = 16, 1_000
"""The first holds in each world."""
RIG_BLOCKS = 5
"""From the nearest of a rig's boxes, to board or tend it."""
DRONE_LAUNCH_BLOCKS, DRONE_LINK_BLOCKS = 50, 123
FUEL_ITEM, FUEL_PER_CAN, CANS_PER_RIG = "fuel_can", 600, 3
PARACHUTE_ITEM, CHAIN_ITEM, CONTROLLER_ITEM, RANGEFINDER_ITEM = "parachute", "chain", "drone_controller", "rangefinder"
DRONE_STATION, CONTAINER_MODEL = "drone_station", "container"
"""A block, and the id of the rig that racks know as a container."""

SHIPS_PER_PLAYER, SHIP_EDITS = 8, 1_000
SHIP_SPEED, SPACEWALK_SPEED = 14.0, 6.5
"""Blocks a second, the first before the ship's factor."""
LANDING_BLOCKS, BOARDING_BLOCKS = 40, 70
"""From the surface of a body, and from the middle of a station."""
DOCKING_BLOCKS, TRACTOR_BLOCKS, TOW_BLOCKS, TRADER_BLOCKS, WRECK_BLOCKS, RELIC_BLOCKS = 40, 16, 45, 30, 14, 7
HOSTILE_BLOCKS, HAVEN_BLOCKS = 70, 120
"""Hostiles hit from as far as the first. Nothing hits a ship within the second of a station."""
CLAIMS_LISTED = 500
HACK_STEP_S = 1.0
HELM_HEIGHT = 2
"""From a ship's place up to its middle."""
OUTPOST_BLOCKS, OUTPOST_LEAST_CELLS, OUTPOSTS_PER_SYSTEM = 40, 12, 200
"""A player's station claims the cube that reaches this far from its core, and opens with this many blocks."""
PLATE_ITEM, PLATE_HULL, PATCH_ITEM = "iron_plate", 10, "wall"
"""What mends a hull and by how much, and what fills a gap in one."""
