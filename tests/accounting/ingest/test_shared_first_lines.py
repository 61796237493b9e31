"""Every dump of sacct begins with the same header."""

from collections import Counter

import pytest

from accounting.ingest.runs import read_source
from accounting.models import LogFile
from accounting.sources.shipper.script import FileContent
from tests.accounting.corrections.helpers import add_source, sacct

HEADER = (
    "JobID|JobName|User|Group|Start|End|Elapsed|TotalCPU|Partition|NCPUS|NNodes|NodeList|MaxRSS|"
    "MaxVMSize|State\n"
)


def dump(number, jobs):
    return HEADER + "".join(sacct(1000 * number + n, "2025-10-09T12:00:00") for n in range(jobs))


@pytest.mark.parametrize("jobs", [2, 20])
def test_a_log_is_compared_only_with_those_that_open_as_it_does(site, monkeypatch, jobs):
    source, folder = add_source(site, "farm", format="slurm")
    compared, passes = Counter(), FileContent.passes

    def counting(log, mark):
        compared[log] += 1
        return passes(log, mark)

    monkeypatch.setattr(FileContent, "passes", counting)
    for grown in (0, 15):
        for number in range(1, 9):
            (folder / f"{number}-{grown}").write_text(dump(number, jobs + grown))
        assert read_source(source).counts.duplicates == 0
    assert max(compared.values()) == 1
    assert LogFile.objects.count() == 8


def test_a_log_that_was_read_before_openings_were_noted_is_carried_on_with(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "log").write_text(dump(1, 20))
    read_source(source)
    LogFile.objects.update(opening_digest="")
    (folder / "log").write_text(dump(1, 21))
    assert read_source(source).counts.read == 1
