"""Arrays that grow."""

import numpy as np

from world_shard.sim.tables import with_row


def test_a_table_keeps_its_rows_and_once_large_is_not_copied_again():
    table, copies = np.zeros((0, 256), np.int32), []
    for row in range(20_000):
        grown = with_row(table, row)
        if grown is not table and not np.shares_memory(grown, table):
            copies.append(table.nbytes)
        assert not grown[row].any()
        table, grown[row] = grown, row + 1
    assert table[:20_000, 7].tolist() == list(range(1, 20_001))
    assert table.flags.c_contiguous
    assert max(copies) <= 2 << 20
