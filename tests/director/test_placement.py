from cluster.director.crashes import Crashes
from cluster.director.placement import Node, is_needless, node_for_new_shard


def node(name, **facts):
    return Node(name, f"192.0.2.{len(name)}", cpus=4, **facts)


def chosen(*nodes):
    found = node_for_new_shard(nodes, shard_cpus=1)
    return found and found.id


def test_the_least_loaded_node_in_use_gets_the_next_shard():
    assert chosen(node("a", worlds=1, busy_cores=1.2), node("b", worlds=3, busy_cores=0.3), node("empty")) == "b"


def test_an_empty_node_is_used_once_the_others_are_busy():
    assert chosen(node("a", worlds=1, busy_cores=2.5), node("empty")) == "empty"


def test_full_draining_and_suspect_nodes_are_passed_over():
    full, draining, suspect = node("f", shards=4, worlds=1), node("d", draining=True), node("s", suspect=True, worlds=1)
    assert chosen(full, draining, suspect, node("busy", worlds=2, busy_cores=3.9)) == "busy"
    assert chosen(full, draining, suspect) == "s"
    assert chosen(full, draining) is None


def test_warm_shards_leave_a_node_that_has_nothing_else():
    lonely = node("lonely", shards=1)
    assert is_needless(lonely, [lonely, node("a", shards=2, worlds=2)], 1)
    assert not is_needless(lonely, [lonely, node("a", shards=4, worlds=2)], 1)
    assert not is_needless(lonely, [lonely, node("a", shards=2, worlds=2, busy_cores=3)], 1)


def test_of_two_nodes_with_only_warm_shards_exactly_one_gives_way():
    nodes = [node("a", shards=1), node("b", shards=1)]
    assert sum(is_needless(each, nodes, 1) for each in nodes) == 1


def pauses(lifetimes_s, threw=False):
    crashes, now_s, found = Crashes(), 0, []
    for epoch, lifetime_s in enumerate(lifetimes_s, 1):
        crashes.opened("w", now_s)
        now_s += lifetime_s
        for _ in range(2):  # a death may be reported by both the open and the watch
            crashes.crashed("w", epoch, "shard", now_s, threw)
        assert crashes.is_dead("w", epoch, "shard")
        assert not crashes.is_dead("w", epoch, "another")
        found.append(crashes.holds.pop("w", (0, 0))[1])
    return found


def test_a_world_that_keeps_dying_young_is_held_back_ever_longer():
    assert pauses([0.1] * 9) == [0, 0, 0, 2, 4, 8, 16, 30, 30]


def test_a_bug_that_takes_a_while_to_strike_counts_and_an_occasional_kill_does_not():
    assert (pauses([20] * 5, threw=True), pauses([20] * 5)) == ([0, 0, 0, 2, 4], [0] * 5)


def test_a_good_run_forgives():
    assert pauses([0.1] * 4 + [60, 0.1]) == [0, 0, 0, 2, 0, 0]
