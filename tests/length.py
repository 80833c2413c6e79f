"""What `make test-long` adds to `make test`."""

import os

import pytest

LONG = bool(os.environ.get("STARSHARD_LONG"))
"""The full form of a test, where CI runs a short one."""
long_only = pytest.mark.skipif(not LONG, reason="in `make test-long`")
