"""The statements that bypass the ORM give what the ORM would."""

from datetime import date
from decimal import Decimal
from random import Random

import numpy as np
import pytest
from django.db import connection

from accounting.domain.columns import keys_of, objects, only
from accounting.models import CeRecord, Job, Summary
from accounting.models.summaries import VALUE_COLUMNS
from accounting.sql import binary_copy, bulk, lookup
from accounting.sql.lookup import with_job_ids
from accounting.summaries.updates import stored_summaries
from portal.core.models import Site

pytestmark = pytest.mark.postgresql

AWKWARD_IDS = ["7", "None", 'a"b,c\\N', " é\t", "\N{SNOWMAN}" * 255, "%s"]


def jobs_with(site, job_ids):
    """Every number is another, and as large as its column holds. Every other identity is NULL."""
    places = np.arange(len(job_ids))
    columns = {
        field.attname: 2 ** (31 if field.get_internal_type() == "IntegerField" else 63)
        - n
        - 1
        - places
        for n, field in enumerate(Job._meta.fields)
        if field.name not in ("id", "site", "job_id", "cluster", "node", "all_nodes")
    }
    return columns | {
        "job_id": objects(job_ids),
        "node": objects(job_ids),
        "all_nodes": objects(job_ids),
        "site_id": np.full(len(job_ids), site.pk),
        "identity_id": np.ma.masked_where(places % 2, columns["identity_id"]),
    }


@pytest.mark.parametrize("stored_before", [0, 3])
def test_every_value_is_stored_as_it_is_and_no_row_twice(site, stored_before, monkeypatch):
    monkeypatch.setattr(binary_copy, "ROWS_PER_PIECE", 60)
    columns = jobs_with(site, AWKWARD_IDS + [str(number) for number in range(100, 220)])
    for place in range(stored_before):
        bulk.insert_new(Job, only(columns, [50 * place]))

    assert bulk.insert_new(Job, columns) == 126 - stored_before

    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    assert sorted(Job.objects.values_list(*columns)) == sorted(rows)


@pytest.mark.parametrize("seed", range(8))
def test_a_look_up_finds_each_id_with_all_of_the_sites_rows_and_no_other(site, seed, monkeypatch):
    rng, sites = Random(seed), [site, Site.objects.create(name="OTHER")]
    job_ids = [str(number) for number in range(85, 125)] + AWKWARD_IDS
    CeRecord.objects.bulk_create(
        CeRecord(site=rng.choice(sites), job_id=rng.choice(job_ids), timestamp=time, identity_id=1)
        for time in range(seed * 25)
    )
    monkeypatch.setattr(lookup, "SAMPLE", 3)
    for count in (0, 1, 5, 30, 200):
        wanted = rng.choices(job_ids, k=count)
        found = with_job_ids(CeRecord, ["timestamp"], site, objects(wanted), "")
        expected = CeRecord.objects.filter(site=site, job_id__in=[*wanted, *found["job_id"]])
        rows = zip(found["job_id"], found["timestamp"].tolist(), strict=True)
        assert sorted(rows) == sorted(expected.values_list("job_id", "timestamp"))


@pytest.mark.parametrize("count", [1, 19, 20, 421])
def test_rows_of_every_type_are_inserted_as_they_are(site, count):
    month = site.months.create(month=date(2025, 10, 1))
    levels = [None, Decimal("0.000001"), Decimal("12.5"), Decimal("999999999.999999")]
    columns = {name: np.arange(count) for name in ("node_count", "processors", *VALUE_COLUMNS)}
    columns |= dict.fromkeys(
        ("global_user_name", "vo", "vo_group", "vo_role"), objects(["é\t"] * count)
    )
    columns |= {"benchmark_level": objects(levels[n % 4] for n in range(count))}
    shared = {"submit_host": "ce", "infrastructure": "grid", "benchmark_type": ""}

    bulk.insert(Summary, columns, month_id=month.pk, **shared)

    stored = month.summaries.filter(**shared).order_by("id")
    assert list(stored.values_list(*columns)) == list(keys_of(columns, list(columns)))
    read_back = stored_summaries(month.summaries.all())
    assert list(keys_of(read_back, list(columns))) == list(keys_of(columns, list(columns)))


@pytest.mark.parametrize("count", [1, 20, 421])
def test_each_row_is_given_its_own_value_and_no_other_row_changes(site, count):
    bulk.insert_new(Job, jobs_with(site, [str(number) for number in range(count + 5)]))
    expected = {pk: its for pk, *its in Job.objects.values_list("pk", "identity_id", "all_nodes")}
    pks = np.array(Random(count).sample(sorted(expected), count))
    numbers = (2**63 - pks.astype(object)).astype(np.int64) * (pks % 3 != 0)
    texts = objects(AWKWARD_IDS[pk % len(AWKWARD_IDS)] for pk in pks)

    bulk.update_each(Job, "identity_id", pks, numbers)
    bulk.update_each(Job, "all_nodes", pks, texts)

    for pk, number, text in zip(pks.tolist(), numbers.tolist(), texts, strict=True):
        expected[pk] = [number or None, text]
    stored = Job.objects.values_list("pk", "identity_id", "all_nodes")
    assert {pk: its for pk, *its in stored} == expected


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite changes a row in its place")
def test_a_late_identity_writes_no_index_entry(site):
    columns = jobs_with(site, [str(number) for number in range(1000)])
    bulk.insert_new(Job, {k: v for k, v in columns.items() if k not in ("origin", "arc_id")})
    pks = np.array(Job.objects.values_list("pk", flat=True))

    bulk.update_each(Job, "identity_id", pks, pks)

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_get_xact_tuples_hot_updated('accounting_job'::regclass)")
        assert cursor.fetchone()[0] > 900
