import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounting.reported.domain.files import read_summaries
from portal.core.errors import Refusal
from tests.accounting.reported.helpers import FIELDS, message, record

V04 = "APEL-summary-job-message: v0.4"
NO_LEVEL = {"ServiceLevelType": None, "ServiceLevel": None}
HEADER, ROW = "\t".join(FIELDS), "\t".join(map(str, FIELDS.values()))
QUOTED = ROW.replace("/DC", '"/DC').replace("One", 'One"')


def read(text):
    return list(read_summaries("file", text if isinstance(text, bytes) else text.encode()))


@pytest.mark.parametrize(
    ("header", "fields", "kind", "work"),
    [
        ("APEL-summary-job-message: v0.2", {}, "HEPscore23", 288_000),
        (V04, {"ServiceLevelType": "si2k", "ServiceLevel": 2500.0}, "HEPSPEC", 288_000),
        (V04, NO_LEVEL | {"ServiceLevel": "{si2k: 1, hepscore23: 2.5}"}, "HEPscore23", 72_000),
        (V04, {"Processors": 0}, "HEPscore23", 36_000),
        (V04, {"ServiceLevelType": "custom"}, "", 0),
        (V04, NO_LEVEL, "", 0),
        ("APEL-summary-job-message: v0.3", NO_LEVEL | {"NormalisedWallDuration": 5}, "HEPSPEC", 40),
        (
            "APEL-normalised-summary-message: v0.4",
            NO_LEVEL | {"NormalisedWallDuration": "{HEPscore23: 5}"},
            "HEPscore23",
            40,
        ),
    ],
)
def test_every_kind_of_summary_gives_its_work(header, fields, kind, work):
    [summary] = read(message(record(**{"Processors": 8} | fields), header=header))
    assert (summary.benchmark_type, summary.work) == (kind, work)


@pytest.mark.parametrize(
    "text",
    [
        f"UpdateTime\t{HEADER}\n2025-11-01 00:00:00\t{ROW}\n",
        f"\ufeff{HEADER}\r\n{QUOTED}\r\n".replace("\t", ","),
        f"October's summaries\n\n{HEADER.upper()}\n;;\n{ROW}".replace("\t", ";").replace(
            ".0", ",0"
        ),
        f"+--+\n| {HEADER} |\n+--+\n| {ROW} |\n+--+\n".replace("\t", " | "),
        f"{HEADER}\n{ROW}".replace("10.000", "10,0"),
        f"{HEADER}\n{ROW}".replace("10.000", "1.0E+01"),
        f"{HEADER}\n{HEADER}\n{ROW}\n\n",
        message(record(ServiceLevelType=None, ServiceLevel="{hepscore23: 10}"), header=V04),
        message("Site: A\n%%\n", header="APEL-sync-message: v0.1") + message(record())[:-3],
    ],
)
def test_a_summary_is_the_same_however_it_is_saved(text):
    assert read(text) == read(message(record()))


def test_a_key_ignores_letter_case_and_how_nothing_is_spelt():
    same = [record(VO="ATLAS", VORole=nothing) for nothing in ("None", "NULL", None)]
    others = [record(), record(Processors=0), record(ServiceLevel=11), record(GlobalUserName="b")]
    assert len({summary.key for summary in read(message(record(VORole=""), *same))}) == 1
    assert len({summary.key for summary in read(message(*others))}) == 4


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (message(record(), record(Month=13)), "line 19: Month is '13'"),
        (message(record(NumberOfJobs=None)), "line 2: The summary has no NumberOfJobs"),
        (message(record(WallDuration="1,234")), "WallDuration is '1,234'"),
        (message(record(WallDuration="1.234")), "WallDuration is '1.234'"),
        (message(record(WallDuration=10**13, Processors=8)), "times Processors is over"),
        (message(record(ServiceLevel="nan")), "ServiceLevel is 'nan'"),
        (message(record(ServiceLevelType="flops")), "is flops, but must be one of"),
        (message(record(ServiceLevelType=None)), "is not named"),
        (message(record(InfrastructureType="cloud")), "not grid or local"),
        (message(record(VO="x" * 256)), "VO is longer"),
        (message(record(Procesors=8)), "line 18: This is not `Field: value`"),
        (message(record()[:-3], record()), "line 18: Site is given twice"),
        (message(header="APEL-individual-job-message: v0.3"), "job records.*VSuperSummaries"),
        ("<urf:UsageRecords>", "job records"),
        ("Site,LocalJobId,WallDuration,CpuDuration\n", "job records"),
        (message(header="APEL-cloud-summary-message: v0.4"), "not begin a summary of batch jobs"),
        (f"{HEADER}\n{ROW}\n{ROW[:40]}", "line 3: The row has 4 cells, not 16"),
        (f"{HEADER}\n{ROW}".replace("\t", ","), "line 2: The row has 17 cells"),
        (f"{HEADER}\n{ROW}".replace("10.000", "2,500"), "line 2: ServiceLevel is '2,500'"),
        (HEADER.replace("Year", "Jahr"), "line 1: The table has no column Year"),
        (f"{HEADER}\tVO", "two columns for VO"),
        (f"{HEADER}\n{ROW}\n{ROW}".replace("VORole", "x"), "line 3: .* with VORole too"),
        (HEADER.encode("utf-16"), "not a text file in UTF-8"),
        ("", "neither an APEL message, nor a table"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(text, fault):
    with pytest.raises(Refusal, match=f"^file.*{fault}"):
        read(text)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([message(record()), f"{HEADER}\n{ROW}\n"]), st.integers(0, 400), st.text())
def test_a_damaged_file_is_read_or_refused(text, at, damage):
    try:
        summaries = read(text[:at] + damage + text[at + 3 :])
    except Refusal as refusal:
        assert str(refusal).startswith("file")  # noqa: PT017
    else:
        assert all(summary.work >= 0 for summary in summaries)
