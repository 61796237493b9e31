"""The array code gives what a plain loop gives."""

from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from accounting.domain.grouping import PairMemo, added_up
from accounting.domain.packing import packed, unpacked

KEYS = st.sampled_from([0, 1, 2, 7, 10**8, 2**40])
NUMBERS = st.integers(-(2**62), 2**62 - 1) | st.integers(0, 300)
IDS = st.sampled_from([0, 1, 2, 2**31 - 1])


@given(st.lists(st.tuples(KEYS, KEYS, KEYS, st.integers(0, 10**15))))
def test_rows_are_added_up_by_keys_of_any_size(rows):
    expected = defaultdict(list)
    for *key, amount in rows:
        expected[tuple(key)].append(amount)
    a, b, c, amounts = np.array(rows, np.int64).reshape(-1, 4).T

    sums = added_up(
        {"a": a, "b": b, "c": c, "sum": amounts, "most": amounts}, "abc", most=np.maximum
    )

    found = sorted(zip(*(values.tolist() for values in sums.values()), strict=True))
    assert found == sorted((*key, sum(each), max(each)) for key, each in expected.items())


@given(st.lists(st.lists(st.tuples(IDS, IDS))))
def test_each_pair_is_worked_out_once(batches):
    asked = []

    def work_out(lefts, rights):
        for left, right in zip(lefts, rights, strict=True):
            asked.append((left, right))
            yield from (right, left)

    memo = PairMemo(work_out, results=2)
    for pairs in batches:
        left, right = np.array(pairs, np.int64).reshape(-1, 2).T
        assert memo.of(left, right).tolist() == [right.tolist(), left.tolist()]
    assert sorted(asked) == sorted({pair for pairs in batches for pair in pairs})


@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1))
def test_packed_columns_come_back_as_they_were(rows):
    columns = dict(zip("ab", np.array(rows, np.int64).T, strict=True))
    found = unpacked(memoryview(packed(columns)))
    assert [*zip(found["a"].tolist(), found["b"].tolist(), strict=True)] == rows
