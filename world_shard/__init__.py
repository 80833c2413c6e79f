"""One Ray actor that ticks one world: a shell of sockets, SQL and clock round `world_shard.sim`."""
