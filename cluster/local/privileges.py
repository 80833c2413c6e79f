"""Linux's controls over a process: whom it runs as, and what becomes of it and its orphans."""

import ctypes
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_PR_CAPBSET_READ = 23
_PR_SET_SECUREBITS = 28
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_PR_CAP_AMBIENT = 47
_PR_CAP_AMBIENT_RAISE = 2
_SECBIT_NO_SETUID_FIXUP = 4
_CAP_DAC_OVERRIDE = 1
_CAP_DAC_READ_SEARCH = 2
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _prctl(option: int, first: int, second: int = 0) -> int:
    return _checked(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def adopt_orphans() -> None:
    """Make every descendant stay one, even after its parent has died."""
    if sys.platform == "linux":
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    """Call it after `become`: a change of user clears it."""
    if sys.platform == "linux":
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def become(uid: int, gid: int, must_reach: Sequence[str]) -> None:
    """Turn from root into another user for good.

    If a closed folder such as `/root` lies on the way to one of `must_reach`, one capability is kept to get through
    it. The alternative would be to open a folder that is not ours to every user.
    """
    os.setgroups([])
    os.setgid(gid)
    os.seteuid(uid)
    reachable = all(os.access(Path(path), os.X_OK, effective_ids=True) for path in must_reach)
    os.seteuid(0)
    if reachable or sys.platform != "linux":
        os.setuid(uid)
        return

    # Containers commonly withhold the narrower of the two.
    capability = _CAP_DAC_READ_SEARCH if _prctl(_PR_CAPBSET_READ, _CAP_DAC_READ_SEARCH) else _CAP_DAC_OVERRIDE
    # Without this bit `access(2)`, by which Postgres finds its own programs, ignores capabilities.
    _prctl(_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
    os.setuid(uid)
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    effective_permitted_inheritable = (ctypes.c_uint32 * 6)(*[1 << capability] * 3)
    _checked(_libc.capset(header, effective_permitted_inheritable))
    _prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, capability)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
