import os

LONG = bool(os.environ.get("STARSHARD_LONG"))
"""Set by `make test-long`: the full form of each fault, where CI runs a short one."""
