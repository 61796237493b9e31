import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounting.reported.domain import tables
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
        (V04, {"ServiceLevelType": "flops"}, "", 0),
        (V04, {"ServiceLevelType": None}, "", 0),
        (V04, {"ServiceLevelType": "None", "ServiceLevel": 0}, "", 0),
        (V04, {"ServiceLevel": -1}, "", 0),
        (V04, {"ServiceLevel": 0, "NormalisedWallDuration": 5}, "HEPscore23", 40),
        (V04, {"Processors": -1}, "HEPscore23", 36_000),
        (V04, NO_LEVEL, "", 0),
        (V04, NO_LEVEL | {"NormalisedWallDuration": "{si2k: 500}"}, "HEPSPEC", 16),
        (V04, NO_LEVEL | {"ServiceLevelType": "si2k", "NormalisedWallDuration": 2}, "HEPSPEC", 16),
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
        message(record(ServiceLevelType=None, ServiceLevel="HEPSCORE23:+.1e2"), header=V04),
        message(record(WallDuration="+3_600", Month="010", InfrastructureDescription="x" * 300)),
        message("%% %%VO: cms\n" + record().replace("\n%%", "%%")),
        f"{HEADER}\n{QUOTED}\n",
        f'{HEADER}\tNote\n{QUOTED}\t"two\nlines"\n'.replace("\t", ","),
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
    ("one", "other"),
    [
        ({"InfrastructureType": "grid"}, {"InfrastructureType": "Gratia-OSG"}),
        ({"InfrastructureType": "grid"}, {"InfrastructureType": None}),
        ({"Processors": -1}, {"Processors": 1}),
        ({"ServiceLevel": "10.0005"}, {"ServiceLevel": "10.0004"}),
        ({"ServiceLevel": 0}, {"ServiceLevel": 0, "ServiceLevelType": "Si2k"}),
        ({"ServiceLevelType": "custom"}, {"ServiceLevelType": "custom", "ServiceLevel": 1}),
        (
            NO_LEVEL | {"NormalisedWallDuration": 5},
            NO_LEVEL | {"NormalisedWallDuration": "{HEPSPEC: 5}"},
        ),
        ({"GlobalUserName": "M\xfcller"}, {"GlobalUserName": "M\xf6ller"}),
        ({"GlobalUserName": "M\xfcller"}, {"GlobalUserName": "M\\xFCller"}),
    ],
)
def test_what_apel_keeps_apart_has_keys_of_its_own(one, other):
    first, second = read(message(record(**one), record(**other)).encode("latin-1"))
    assert first.key != second.key


@pytest.mark.parametrize(
    ("given", "kind"), [("Gratia-OSG", "grid"), (None, "grid"), ("LOCAL", "local")]
)
def test_all_work_that_is_not_local_is_grid_work(given, kind):
    assert read(message(record(InfrastructureType=given)))[0].infrastructure == kind


def test_bytes_that_are_not_utf8_are_spelt_out():
    [summary] = read(message(record(VO="caf\xe9", SubmitHost="h\xf6st")).encode("latin-1"))
    assert (summary.vo, summary.ce) == ("caf\\xe9", "h\\xf6st")


@pytest.mark.parametrize(
    ("names", "jobs"),
    [
        (["atlas", "ATLAS", "atlas"], [2]),
        (["", "None", "NULL"], [3]),
        (['"one', 'other"', '"'], [1, 1, 1]),
    ],
)
def test_no_row_of_a_table_is_lost_to_another(names, jobs):
    rows = [ROW.replace("\tatlas", f"\t{name}") for name in names]
    summaries = read("\n".join([HEADER, *rows]))
    assert [summary.jobs for summary in summaries] == jobs
    assert sum(summary.work for summary in summaries) == 36_000 * sum(jobs)


@pytest.mark.parametrize(
    ("start", "repeated", "times", "fault"),
    [
        (V04, " Site: A %%", 10_000, "line 1: The line is longer than 100,000"),
        (HEADER, "\tVO", 100_000, "line 1: .* too many columns"),
        (f"{HEADER}\n".replace("\t", ","), 'a,"\n",', 20_000, "longer than 100,000"),
        (V04, "\n", 2_500_001, "may have 2,500,000 lines"),
        (HEADER, f"\n{ROW}", 3, "line 4: A table may have 2 rows"),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, start, repeated, times, fault):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(Refusal, match=fault):
        read(start + repeated * times)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (message(record(), record(Month=13)), "line 19: Month is '13'"),
        (message(record(NumberOfJobs=None)), "line 2: The summary has no NumberOfJobs"),
        (message(record(WallDuration="1,234")), "WallDuration is '1,234'"),
        (message(record(WallDuration="1.234")), "WallDuration is '1.234'"),
        (message(record(WallDuration=10**13, Processors=8)), "times Processors is over"),
        (message(record(ServiceLevel="nan")), "ServiceLevel is 'nan'"),
        (message(record(Year=25)), "Year is '25'"),
        (f"{HEADER}\n{ROW}".replace("ServiceLevelType", "x"), "line 2: .* is not named"),
        (f"{HEADER}\n{ROW}\n{ROW}".replace("ServiceLevel", "x"), "line 3: .* ServiceLevel too"),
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
