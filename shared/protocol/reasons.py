"""Every reason code. Clients turn one into words through the locale key `reason.<code>`."""

from enum import StrEnum, auto


class Reason(StrEnum):
    # An intent is refused.
    WRONG_WORLD = auto()
    OUT_OF_REACH = auto()
    OUT_OF_BOUNDS = auto()
    TOO_FAST = auto()
    PROTECTED = auto()
    NOTHING_THERE = auto()
    UNBREAKABLE = auto()
    WRONG_TOOL = auto()
    OCCUPIED = auto()
    IN_THE_WAY = auto()
    NEEDS_HOST = auto()
    NOT_PLACEABLE = auto()
    NOT_STYLEABLE = auto()
    NOT_IN_INVENTORY = auto()
    NEEDS_CRYSTAL = auto()
    INVENTORY_FULL = auto()
    UNKNOWN_WORLD = auto()
    TRAVEL_FORBIDDEN = auto()
    CRASHED = auto()
    BAD_TEXT = auto()
    UNSUPPORTED = auto()
    NOT_STRANDED = auto()
    NOT_REPORTABLE = auto()
    MUTED = auto()
    UNKNOWN_RECIPE = auto()
    NEEDS_STATION = auto()
    NEEDS_BLUEPRINT = auto()
    NEEDS_KNOWLEDGE = auto()
    ALREADY_KNOWN = auto()
    NOT_REVERSIBLE = auto()
    CONTAINER_FULL = auto()
    ONE_BASE_ONLY = auto()
    BASE_TOO_NEAR = auto()
    PLAYER_TOO_NEAR = auto()
    TOO_MANY_BEACONS = auto()
    NOT_YOURS = auto()
    BAD_LABEL = auto()
    NO_ENERGY = auto()
    COOLING_DOWN = auto()
    NOT_USABLE = auto()
    NO_NEED = auto()
    OUT_OF_SIGHT = auto()
    INVULNERABLE = auto()
    NEEDS_TRANSLATOR = auto()
    UNTAMEABLE = auto()
    TOO_MANY_COMPANIONS = auto()
    NEEDS_VENDOR = auto()
    NEEDS_BOARD = auto()
    MISSION_CLOSED = auto()
    MISSION_UNFINISHED = auto()
    NEEDS_ACCESS_CODE = auto()
    NO_LANDING_SITE = auto()
    SHIP_IN_ORBIT = auto()
    ONE_VEHICLE_ONLY = auto()
    NEEDS_SERVICE = auto()
    TOO_MANY_PADS = auto()
    ADMINS_ONLY = auto()
    CHEATS_OFF = auto()

    # A player is snapped to a place.
    BLOCKED = auto()
    CANNOT_FLY = auto()
    TELEPORTED = auto()

    # The client is asked to resend, or to wait.
    GAP = auto()
    STORAGE_BEHIND = auto()
    WORLD_OPENING = auto()
    WORLD_FULL = auto()
    WORLD_CRASHING = auto()
    NO_ROOM = auto()

    # The connection ends.
    MALFORMED = auto()
    WRONG_VERSION = auto()
    NOT_LOGGED_IN = auto()
    BAD_SEQUENCE = auto()
    BAD_NAME = auto()
    WRONG_TOKEN = auto()
    BANNED = auto()
    KICKED = auto()
    REPLACED = auto()
    SERVER_FULL = auto()
    SERVER_BUSY = auto()
    TOO_MANY_CONNECTIONS = auto()
    TOO_MANY_MESSAGES = auto()
    SLOW_READER = auto()
    SHUTTING_DOWN = auto()
    NEEDS_PASSWORD = auto()
    WRONG_PASSWORD = auto()
    NEEDS_SIGN_IN = auto()
    NOT_ALLOWED = auto()
    MAINTENANCE = auto()


FAREWELLS = tuple(Reason)[tuple(Reason).index(Reason.MALFORMED) :]


def read_reason(code: str) -> Reason:
    """One that a newer release has stored or sent, and this one does not have, reads as `unsupported`."""
    return Reason(code) if code in _CODES else Reason.UNSUPPORTED


_CODES = frozenset(Reason)
