"""Floods of empty and very short lines."""

import pytest

from accounting.sources.readers import chunks, floods
from tests.accounting.readers.samples import ALL_LOGS, entries, parse

FLOOD = 12_000


@pytest.mark.parametrize("line", [b"\n", b" \r\n", b"x\n\n"])
@pytest.mark.parametrize("name", ["lsf", "slurm", "history", "sge"])
def test_a_flood_is_counted_as_its_lines_would_be_but_they_are_not_parsed(monkeypatch, name, line):
    log = ALL_LOGS[name][0].read_bytes()
    content = (log + line * FLOOD) * 2 + log + b"the last line is no record\n"
    parsed, add = [], chunks._Parsing._add
    with monkeypatch.context() as spy:
        spy.setattr(chunks._Parsing, "_add", lambda *given: parsed.append(add(*given)))
        quick = parse(name, content)
    monkeypatch.setattr(floods, "MIN_LINES", 10**9)
    slow = parse(name, content)

    assert len(parsed) < 500
    assert entries(quick) == entries(slow) != []
    for count in ("skipped", "rejected", "line_feeds"):
        assert getattr(quick, count) == getattr(slow, count)
    assert quick.rejections[-1].line_index == content.count(b"\n") - 1


def test_an_ad_is_rejected_rather_than_read_without_the_lines_that_were_taken_out():
    log = ALL_LOGS["history"][0].read_bytes()
    flood = b"A = 1\n" * FLOOD
    damaged = parse("history", flood + b"RequestCpus = 8\n" + flood + log)
    assert entries(damaged) == entries(parse("history", log))[1:]
