"""What hits, walls and drops cost a vehicle."""

from shared.packs.vehicles import Vehicle

_WALL_SPEED, _CLOSING_SPEED, _HARM_PER_SQUARE = 1.25, 0.5, 60


def through_armour(vehicle: Vehicle, damage: float, factor: float = 1.0) -> int:
    """The health that it loses. factor: of the box that is hit. A weak spot counts only for what gets through."""
    values = vehicle.values
    damage = min(damage, values["armormaxdamage"]) * min(factor, 1) * values["armordamagefactor"]
    return int(max(damage - values["armormindamage"], 0) * max(factor, 1))


def impact(vehicle: Vehicle, wall_speed: float = 0.0, drop_blocks: float = 0.0, closing_speed: float = 0.0) -> float:
    """Before its armour. Speeds are in blocks a tick, the last towards another hull."""
    harm = _HARM_PER_SQUARE * closing_speed**2 * (closing_speed > _CLOSING_SPEED)
    if vehicle.kind != "tanks":
        return harm + _HARM_PER_SQUARE * wall_speed**2 * (wall_speed > _WALL_SPEED)
    shares = (wall_speed - 0.3) / 0.9, (drop_blocks - 4) / 20
    return harm + int(vehicle.values["maxhp"]) * sum(min(share**2, 1) for share in shares if share > 0)
