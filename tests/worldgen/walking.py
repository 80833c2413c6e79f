"""Where a player two blocks tall can get to in a box of blocks. Every shape counts as a whole cube."""

import numpy as np

from tests.worldgen.worlds import CONTENT, is_any

_BARRIERS = [key for key, block in CONTENT.blocks.items() if block.solid and not block.door]
_LADDERS = [key for key, block in CONTENT.blocks.items() if block.climb]
_SAFE_DROP = 3


def walk(blocks: np.ndarray, start: tuple[int, int, int], *, jumps: bool) -> set[tuple[int, int, int]]:
    """The cells, as (X, Z, Y), in which the feet can come to rest."""
    free = np.pad(~is_any(blocks, _BARRIERS), ((0, 1), (0, 1), (0, 3)))
    free[:-1, :-1, -3:] = True
    ladder = np.pad(is_any(blocks, _LADDERS), ((0, 1), (0, 1), (0, 3)))
    fits = free & np.roll(free, -1, axis=2)
    rests = (fits & (~np.roll(free, 1, axis=2) | ladder | np.roll(ladder, 1, axis=2))).tolist()
    fits, ladder = fits.tolist(), ladder.tolist()
    assert rests[start[0]][start[1]][start[2]]
    seen, queue = {start}, [start]
    for x, z, y in queue:
        steps = [(x, z, y - 1), *[(x, z, y + 1)] * ladder[x][z][y]]
        for i, j in ((x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)):
            steps += [(i, j, y), *[(i, j, y + 1)] * (jumps and fits[x][z][y + 1])]
        for i, j, level in steps:
            for k in range(level, max(level - _SAFE_DROP - 1, 0), -1):
                if not fits[i][j][k]:
                    break
                if rests[i][j][k]:
                    if (i, j, k) not in seen:
                        seen.add((i, j, k))
                        queue.append((i, j, k))
                    break
    return seen
