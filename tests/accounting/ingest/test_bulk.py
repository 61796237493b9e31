"""The statements that bypass the ORM give what the ORM would."""

from random import Random

import numpy as np
import pytest

from accounting.domain.columns import objects, only
from accounting.models import CeRecord, Job
from accounting.sql import binary_copy, bulk
from accounting.sql.lookup import with_job_ids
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
def test_a_look_up_finds_each_id_with_all_of_the_sites_rows_and_no_other(site, seed):
    rng, sites = Random(seed), [site, Site.objects.create(name="OTHER")]
    job_ids = [str(number) for number in range(85, 125)] + AWKWARD_IDS
    CeRecord.objects.bulk_create(
        CeRecord(site=rng.choice(sites), job_id=rng.choice(job_ids), timestamp=time, identity_id=1)
        for time in range(seed * 25)
    )
    for count in (0, 1, 5, 30, 200):
        wanted = rng.choices(job_ids, k=count)
        found = with_job_ids(CeRecord, ["timestamp"], site, objects(wanted), "")
        expected = CeRecord.objects.filter(site=site, job_id__in=[*wanted, *found["job_id"]])
        rows = zip(found["job_id"], found["timestamp"].tolist(), strict=True)
        assert sorted(rows) == sorted(expected.values_list("job_id", "timestamp"))
