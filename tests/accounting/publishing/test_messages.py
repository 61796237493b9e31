from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounting.apel.domain import car, messages
from accounting.apel.domain.changes import update_ledger
from accounting.apel.domain.policy import Omission, Policy
from accounting.apel.domain.rows import add_up, sync_row
from accounting.domain import message_formats as formats
from accounting.domain.message_formats import Kind
from tests.accounting.publishing.samples import (
    DN,
    END,
    JOB,
    LOCAL_JOB,
    NOW,
    level,
    read_message,
    summary,
)


def written(form, *records, **options):
    policy = Policy(form, **options)
    rows = policy.job_rows(records) if form.kind is Kind.JOBS else policy.summary_rows(records)
    return [message.text for message in messages.pack(form, rows, NOW)]


def records_of(form, *records, **options):
    return [row for text in written(form, *records, **options) for row in read_message(text)[1]]


def test_the_default_message_is_written_in_full():
    assert written(formats.NORMALISED_V04, summary()) == [
        "APEL-normalised-summary-message: v0.4\n"
        "Site: EXAMPLE-SITE\nMonth: 9\nYear: 2026\n"
        f"GlobalUserName: {DN}\nVO: atlas\nVOGroup: /atlas\nVORole: Role=pilot\n"
        "SubmitHost: ce01.example.org:8443/cream-lsf-grid\nInfrastructure: grid\n"
        f"NodeCount: 1\nProcessors: 8\nEarliestEndTime: {END}\nLatestEndTime: {END}\n"
        "WallDuration: 100\nCpuDuration: 700\n"
        "NormalisedWallDuration: {HEPscore23: 1250}\nNormalisedCpuDuration: {HEPscore23: 8750}\n"
        "NumberOfJobs: 1\n%%\n"
    ]


SEPARATE = {"ServiceLevelType": "Si2k", "ServiceLevel": "2500.0"}
JOINED = {"ServiceLevel": "{Si2k: 2500.0}"}


@pytest.mark.parametrize(
    ("name", "header", "benchmark_fields"),
    [
        ("jobs-v0.3", "APEL-individual-job-message: v0.3", SEPARATE),
        ("jobs-v0.4", "APEL-individual-job-message: v0.4", JOINED),
        ("summaries-v0.2", "APEL-summary-job-message: v0.2", SEPARATE),
        ("summaries-v0.4", "APEL-summary-job-message: v0.4", JOINED),
        ("normalised-v0.3", "APEL-summary-job-message: v0.3", {"NormalisedWallDuration": "1000"}),
        (
            "normalised-v0.4",
            "APEL-normalised-summary-message: v0.4",
            {"NormalisedWallDuration": "{HEPSPEC: 1000}"},
        ),
    ],
)
def test_each_version_states_the_benchmark_its_own_way(name, header, benchmark_fields):
    form = formats.FORMATS[name]
    job = replace(JOB, service_level=level("Si2k", 2500))
    [text] = written(form, job if form.kind is Kind.JOBS else summary(job))
    got_header, [record] = read_message(text)
    assert got_header == header
    assert {
        field: value
        for field, value in record.items()
        if field.startswith(("Service", "NormalisedW"))
    } == benchmark_fields


def test_sync_records_count_jobs_by_submit_host():
    rows = Policy(formats.NORMALISED_V04).summary_rows([summary(), summary(vo="cms")])
    [message] = messages.pack(formats.SYNC, add_up(map(sync_row, rows)), NOW)
    assert message.text == (
        "APEL-sync-message: v0.1\nSite: EXAMPLE-SITE\n"
        "SubmitHost: ce01.example.org:8443/cream-lsf-grid\n"
        "NumberOfJobs: 2\nMonth: 9\nYear: 2026\n%%\n"
    )


def test_car_holds_the_job_and_keeps_markup_as_text():
    [text] = written(formats.JOBS_CAR, replace(JOB, queue="<a>&", node_count=0))
    [record] = ElementTree.fromstring(text)
    values = {node.tag.removeprefix(f"{{{car.NAMESPACE}}}"): node.text for node in record.iter()}
    assert values["Queue"] == "<a>&"
    assert values["EndTime"] == "2026-09-14T12:00:00Z"
    assert (values["WallDuration"], values["CpuDuration"]) == ("PT100S", "PT700S")
    assert (values["LocalJobId"], values["ServiceLevel"]) == ("41[2]", "12.5")
    assert "NodeCount" not in values


def test_text_is_escaped_as_openssl_prints_a_name():
    [record] = records_of(formats.JOBS_V04, replace(JOB, global_user_name="/CN=Robôt 5%%\nVO: x"))
    assert record["GlobalUserName"] == r"/CN=Rob\xC3\xB4t 5\x25\x25\x0AVO: x"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(), max_size=400))
def test_no_text_adds_a_line_or_a_record(text):
    job = replace(JOB, global_user_name=text, queue=text)
    [message] = written(formats.JOBS_V03, job)
    [record] = read_message(message)[1]
    assert message.isascii()
    assert record["VO"] == "atlas"
    assert len(record.get("GlobalUserName", "")) <= 255
    assert len(record.get("Queue", "")) <= 100
    assert len(ElementTree.fromstring(*written(formats.JOBS_CAR, job))) == 1


def test_memory_is_capped_at_what_the_server_can_store():
    [record] = records_of(formats.JOBS_V04, replace(JOB, memory_virtual=2**40))
    assert record["MemoryVirtual"] == str(2**31 - 1)


def test_a_level_is_capped_at_what_the_server_can_store():
    [record] = records_of(formats.JOBS_V03, replace(JOB, service_level=level("Si2k", 10**9)))
    assert record["ServiceLevel"] == "9999999.999"


def test_a_message_holds_a_thousand_records_at_most():
    texts = written(formats.JOBS_V04, *[JOB] * 2001)
    assert [len(read_message(text)[1]) for text in texts] == [1000, 1000, 1]


def test_long_records_fill_a_message_sooner():
    texts = written(formats.JOBS_CAR, *[replace(JOB, global_user_name="x" * 255)] * 1000)
    assert max(map(len, texts)) <= messages.MAX_BYTES
    assert sum(len(ElementTree.fromstring(text)) for text in texts) == 1000


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"global_user_name": "/CN=Robot"}, {"global_user_name": "/cn=ROBOT "}),
        ({"global_user_name": "x" * 255 + "a"}, {"global_user_name": "x" * 255 + "b"}),
        ({"vo_role": ""}, {"vo_role": "NULL"}),
        (
            {"service_level": level("HEPSPEC", "9.9995")},
            {"service_level": level("HEPSPEC", "10.0004")},
        ),
    ],
)
def test_summaries_that_the_server_cannot_tell_apart_are_added(one, other):
    pair = summary(**one), summary(end_time=END + 5, **other)
    [record] = records_of(formats.SUMMARIES_V02, *pair)
    assert (record["NumberOfJobs"], record["WallDuration"]) == ("2", "200")
    assert (record["EarliestEndTime"], record["LatestEndTime"]) == (str(END), str(END + 5))
    assert [record] == records_of(formats.SUMMARIES_V02, *reversed(pair))


def test_normalised_summaries_add_levels_but_never_benchmarks():
    levels = level("HEPSPEC", "10.005"), level("Si2k", 500), level("HEPscore23", 3)
    records = records_of(formats.NORMALISED_V04, *(summary(service_level=each) for each in levels))
    assert {record["NormalisedWallDuration"] for record in records} == {
        "{HEPSPEC: 1201}",
        "{HEPscore23: 300}",
    }


def test_withheld_names_are_added_together_and_appear_nowhere():
    pair = summary(), summary(global_user_name="/CN=Other")
    [record] = records_of(formats.NORMALISED_V04, *pair, withhold_dns=True)
    assert (record["GlobalUserName"], record["NumberOfJobs"]) == ("withheld", "2")
    [text] = written(formats.JOBS_V04, LOCAL_JOB, withhold_dns=True, local_before=END + 1)
    assert "robot1" not in text


def test_a_local_job_is_sent_without_the_user_in_its_fqan():
    [record] = records_of(formats.JOBS_V04, LOCAL_JOB, local_before=END + 1)
    assert record["FQAN"] == "/theory/lattice"


@pytest.mark.parametrize(
    ("job", "options", "omission"),
    [
        (JOB, {"local_before": END}, None),
        (LOCAL_JOB, {}, Omission.LOCAL),
        (LOCAL_JOB, {"local_before": END}, Omission.GRACE),
        (LOCAL_JOB, {"local_before": END + 1}, None),
        (JOB, {"include_vos": ("cms",)}, Omission.VO),
        (replace(JOB, vo="ATLAS"), {"exclude_vos": ("atlas",)}, Omission.VO),
        (JOB, {"include_vos": ("atlas",), "exclude_vos": ("atlas",)}, None),
        (replace(JOB, service_level=None), {}, Omission.NO_BENCHMARK),
        (JOB, {"format": formats.NORMALISED_V03}, Omission.BENCHMARK_TYPE),
    ],
)
def test_a_job_is_held_back_for_a_stated_reason(job, options, omission):
    assert Policy(**{"format": formats.JOBS_V04} | options).job_omission(job) is omission


def test_a_key_that_is_gone_is_withdrawn_once():
    rows = Policy(formats.NORMALISED_V04).summary_rows
    first = update_ledger([], rows([summary(), summary(vo="cms")]))
    second = update_ledger(first.ledger, rows([summary()]))
    third = update_ledger(second.ledger, rows([summary(), summary()]))

    def jobs(update, again=False):
        return {row["VO"]: row["NumberOfJobs"] for row in update.to_send(again=again)}

    assert jobs(second) == {"atlas": 1, "cms": 0}
    assert jobs(third) == {"atlas": 2}
    assert jobs(third, again=True) == {"atlas": 2, "cms": 0}
    assert not update_ledger(third.ledger, rows([summary(), summary()])).changes
