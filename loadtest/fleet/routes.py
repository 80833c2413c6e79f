"""The worlds that traders ply between."""

import math

from loadtest.client.catalogue import Catalogue

PORTS_PER_SYSTEM = 2


def station_of(catalogue: Catalogue, system: str) -> str | None:
    """The first, which is by the planet that newcomers start on."""
    return next((it.id for it in catalogue.worlds.values() if it.system == system and it.kind == "station"), None)


def ports_of(catalogue: Catalogue, system: str) -> list[str]:
    """That planet, and the body that is nearest to the station besides."""
    bodies = [body for body in catalogue.bodies.values() if body.system == system]
    hub = catalogue.worlds[station_of(catalogue, system) or bodies[0].id]
    bodies.sort(key=lambda body: (body.id != hub.parent, math.dist(body.at, hub.at) - body.radius))
    return [body.id for body in bodies[:PORTS_PER_SYSTEM]]


def all_ports(catalogue: Catalogue, first: str) -> list[str]:
    """System by system, from that world on."""
    home = catalogue.worlds[first].system
    systems = dict.fromkeys(body.system for body in catalogue.bodies.values() if body.system != home)
    nearby = dict.fromkeys(port for port in (first, *ports_of(catalogue, home)) if port in catalogue.bodies)
    at_home = list(nearby)[:PORTS_PER_SYSTEM]
    return [*at_home, *(port for system in systems for port in ports_of(catalogue, system))]
