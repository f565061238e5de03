"""The array operations that stand in for slower ones give the same."""

import numpy as np
import pytest

from eventspider.model.arrays import HashIndex, distinct, group_max, group_min, look_up


@pytest.mark.parametrize("count", [0, 1, 2, 5000])
@pytest.mark.parametrize("limit", [6000, 2**64], ids=["small", "any"])
def test_a_hash_index_finds_what_a_binary_search_does(count, limit):
    random = np.random.default_rng(count)
    hashes = np.unique(random.integers(0, limit, count, np.uint64))
    keys = np.concatenate([hashes, random.integers(0, limit, 5000, np.uint64), np.array([0, 2**64 - 1], np.uint64)])
    assert HashIndex(hashes).look_up(keys).tolist() == look_up(hashes, keys).tolist()


@pytest.mark.parametrize("count", [0, 1, 200])
def test_groups(count):
    random = np.random.default_rng(count)
    groups, values = random.integers(0, 20, count), random.integers(-99, 99, count)
    assert distinct(groups).tolist() == sorted(set(groups.tolist()))
    assert group_max(groups, values).tolist() == [values[groups == group].max() for group in groups]
    assert group_min(groups, values).tolist() == [values[groups == group].min() for group in groups]
