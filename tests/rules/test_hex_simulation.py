from collections import Counter

from tests.support.hex_simulation import simulate


def test_campaigns_of_two_to_eight_bots_keep_every_invariant_and_end():
    seen = sum((simulate(seed) for seed in range(7)), Counter())
    assert seen["ended"] == 7
    assert all(seen[kind] for kind in ("merged", "embarked", "withdrew", "unit_lost", "disputed", "fell_back"))
