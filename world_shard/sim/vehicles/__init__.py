"""The vehicles of content packs. They keep the format's units and frame: ticks, and a yaw that grows towards -x."""
