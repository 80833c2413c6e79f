"""What every visitor is told of a body: its species, plants and places."""

from collections.abc import Sequence

from shared.protocol import codec, ground
from shared.protocol.registry import State
from world_shard.sim.life.wildlife import Wildlife
from world_shard.sim.rules import Rules
from world_shard.sim.site_register import SiteRegister
from worldgen.nature import Nature
from worldgen.pads import Pad


def encode_gazetteer(pads: Sequence[Pad], nature: Nature, sites: SiteRegister, life: Wildlife, rules: Rules) -> bytes:
    fields = len(ground.Species.__struct_fields__)
    told: list[State] = [ground.Species(*species[:fields]) for species in life.species]  # type: ignore[arg-type]
    for key, plant in nature.flora.items():
        if (block := rules.content.blocks.get(key)) is not None:
            fruit = block.fruit[plant.is_toxic] if block.fruit else None
            told.append(ground.Flora(rules.block_ids[key], plant.name, fruit, plant.is_toxic))
    told += [ground.Site("pad", "", (pad.x, pad.y + 1, pad.z)) for pad in pads]
    told += [ground.Site("factory", "", terminal, recipes) for terminal, recipes in sites.factories.items()]
    unlisted = "factory", "chest"
    told += [
        ground.Site(site.kind, site.name, sites.middle(site)) for site in nature.sites if site.kind not in unlisted
    ]
    return codec.encode_all(told)
