"""The records that the kernels of this package work on.

Kernels read these, and naming `shared.kernels` here has a change to them compiled.
"""

from typing import NamedTuple

import numpy as np

SORTS = "helicopters", "planes", "tanks", "vehicles", "players", "others", "monsters"
"""Of targets, in the format's words. The first four are rigs, and the last two animals and machines."""
PLAYERS, OTHERS, MONSTERS = 4, 5, 6

UNGUIDED, RUNNING, CHASING, HEADING, DIVING, SEEKING, WIRED = range(7)
"""How a round steers: not at all; as a torpedo; as an AA missile; as an AT one in each mode; as an AS; as a TV."""
CLIMB_TICKS, LEVEL_TICKS = 20, 10
"""Before a missile dives."""
FLYING, STRAYED, PIERCED, GONE, FUSED, SPLIT, LANDED, STRUCK = range(8)
"""What a tick comes to for a round. From GONE on, it has ended."""
ANYWHERE, AIRBORNE, GROUNDED = range(3)
STRIPS = 256

BALLISTICS = np.dtype(
    [
        ("guidance", "u1"), ("speed", "f8"), ("rigid_ticks", "i4"), ("leash_blocks", "f8"),
        ("gravity", "f8"), ("drag_across", "f8"), ("drag_up", "f8"),
        ("wet_gravity", "f8"), ("wet_drag", "f8"), ("wet_speed", "f8"),
        # Those that bounce pass through entities. `grip` is what a floor leaves of their speed along it.
        ("bounces", "?"), ("bound", "f8"), ("grip", "f8"), ("piercing", "i4"),
        # Fuses, each 0 if there is none. Proximity is to anything, to what lives, and to what it is guided to.
        ("fuse_ticks", "i4"), ("delay_ticks", "i4"), ("split_ticks", "i4"), ("life_ticks", "i4"), ("altitude", "f8"),
        ("near_any", "f8"), ("near_living", "f8"), ("near_goal", "f8"),
        ("is_slight", "?"),  # a bullet or a bomblet: the first to go when too many fly, and not shown to newcomers
        ("is_inert", "?"),  # nothing comes of its landing
    ],
    align=True,
)  # fmt: skip


class Round(NamedTuple):
    """The fields of `ROUND` that are given at its launch and read from its events."""

    shot: int
    """0 if nobody is shown it."""
    ordnance: int
    player: int
    shooter: int
    rig: int
    """Both are handles, as is `target`. It passes through them, and through all aboard that rig."""
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    gravity: float
    """As viewers were last told it."""
    target: int = 0
    """What it chases, or has struck."""
    has_goal: bool = False
    goal_x: float = 0.0
    goal_y: float = 0.0
    goal_z: float = 0.0
    age: int = 0
    outcome: int = FLYING
    factor: float = 1.0
    """Of the box that it has struck."""


ROUND = np.dtype(
    [
        *((name, {int: "i8", float: "f8", bool: "?"}[kind]) for name, kind in Round.__annotations__.items()),
        ("contact_age", "i4"), ("pierced", "i4"), ("travelled", "f4"),
        # The velocity that viewers take it to have, and how far from it they draw it.
        ("seen_vx", "f4"), ("seen_vy", "f4"), ("seen_vz", "f4"), ("off_x", "f4"), ("off_y", "f4"), ("off_z", "f4"),
    ],
    align=True,
)  # fmt: skip
BOX = np.dtype([(name, "f8") for name in ("x", "y", "z", "width", "height", "factor")])
BUILD = np.dtype([("sort", "i4"), ("first", "i4"), ("end", "i4"), ("reach", "f8"), ("stealth", "f8")], align=True)
"""Of a type of rig, a player or a species: its run of boxes, and how far those reach along any axis."""
TARGET = np.dtype(
    [
        ("handle", "i8"), ("rig", "i8"),  # the second is of the rig that it is, is in, or is carried by; else 0
        ("x", "f8"), ("y", "f8"), ("z", "f8"),
        ("axes", "f8", 9),  # where its left, its top and its nose point
        ("sort", "i4"), ("first", "i4"), ("end", "i4"), ("reach", "f8"), ("stealth", "f8"),
        ("is_solid", "?"), ("is_plain", "?"),  # it can be hit; it can be locked, spotted and found by radar
        ("is_flaring", "?"), ("is_hunted", "?"),
        ("is_looking", "?"), ("yaw", "f8"), ("pitch", "f8"),  # a gunner's view
    ],
    align=True,
)  # fmt: skip
LAYING = np.dtype(
    [
        ("slot", "i4"), ("row", "i4"), ("view_yaw", "f8"), ("view_pitch", "f8"),
        ("traverse", "f8"),  # from its default yaw
        ("is_geared", "?"),  # it turns no faster than the turret does
        # The rest is the mount's. One that swings takes its muzzle round with it.
        ("x", "f8"), ("y", "f8"), ("z", "f8"), ("yaw", "f8"), ("pitch", "f8"), ("default_yaw", "f8"),
        ("min_yaw", "f8"), ("max_yaw", "f8"), ("min_pitch", "f8"), ("max_pitch", "f8"),
        ("on_turret", "?"), ("swings", "?"), ("pivot_x", "f8"), ("pivot_z", "f8"),
    ],
    align=True,
)  # fmt: skip
