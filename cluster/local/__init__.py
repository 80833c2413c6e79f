"""A whole cluster on one machine: the programs it needs, their launchers, and the supervisor behind `starshard up`."""
