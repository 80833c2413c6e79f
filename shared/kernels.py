"""The one way to declare a numba kernel, with a disk cache that cannot go stale.

numba notices neither a changed callee in another file nor a changed constant, so the cache folder is named by a hash
of every source that a package's kernels can draw on: its own kernel files, `shared`'s, and the geometry.
"""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import numba
import platformdirs
import xxhash
from numba.core.caching import UserProvidedCacheLocator

P = ParamSpec("P")
R = TypeVar("R")

_ROOT = Path(__file__).parent.parent


@cache
def _cache_folder(package: str) -> str:
    digest = xxhash.xxh64(numba.__version__.encode() + (_ROOT / "shared/geometry.py").read_bytes())
    for path in sorted({path for name in (package, "shared") for path in (_ROOT / name).rglob("*.py")}):
        if b"shared.kernels" in (source := path.read_bytes()):
            digest.update(source)
    base = os.environ.get("STARSHARD_CACHE_DIR") or platformdirs.user_cache_dir("starshard")
    return str(Path(base, "kernels", f"{package}-{digest.hexdigest()}"))


class AnywhereLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Leaves the sources' path out of the cache's, so that a new install of the same kernels need not compile them."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return Path(py_file).parent.name


def _compile(function: Callable[P, R], inline: str = "never", nogil: bool = False) -> Callable[P, R]:
    # numba reads the folder when a function is declared. `fastmath` stays off: it makes results differ by machine.
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{AnywhereLocator.__name__}"
    numba.config.CACHE_DIR = _cache_folder(function.__module__.partition(".")[0])
    return cast(Callable[P, R], numba.njit(cache=True, nogil=nogil, error_model="numpy", inline=inline)(function))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call. Constants that it reads belong in a kernel file or in the geometry."""
    return _compile(function)


def thread_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """As `kernel`, but it lets go of the GIL. Not for the tick, which would have to wait to get that back."""
    return _compile(function, nogil=True)


def inline_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """As `kernel`, for a small function that is called in another kernel's inner loop."""
    return _compile(function, "always")
