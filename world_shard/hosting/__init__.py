"""Runs plugins beside the simulation. None of this is public; plugins import `world_shard.plugins`."""
