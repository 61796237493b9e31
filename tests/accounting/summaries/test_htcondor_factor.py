"""A new benchmark scales by HTCondor's factor unless it names nodes, however it is entered."""

import pytest
import yaml

from accounting.models import Benchmark
from portal.configuration.applying import apply_configuration
from portal.configuration.exporting import export_configuration
from tests.accounting.ingest.helpers import ingest

SCALES = "scale_by_htcondor_factor"
POWER = {"type": "HEPscore23", "level": 10}


@pytest.fixture(params=["form", "api", "file"])
def add(request, site):
    def through_form(fields):
        client = request.getfixturevalue("admin_client")
        page = "/admin/accounting/benchmark/add/"
        shown = client.get(page).context["adminform"].form[SCALES]
        assert not shown.field.required
        choice = {None: "", True: "true", False: "false"}[fields.get(SCALES, shown.value())]
        client.post(page, fields | {"site": site.pk, SCALES: choice})

    def through_api(fields):
        request.getfixturevalue("api").post(
            "/api/v1/accounting/benchmarks/", fields | {"site": site.pk}
        )

    def through_file(fields):
        text = yaml.safe_dump({"sites": [{"name": site.name, "benchmarks": [fields]}]})
        apply_configuration("site.yaml", text.encode())

    return {"form": through_form, "api": through_api, "file": through_file}[request.param]


@pytest.mark.parametrize(
    ("fields", "scales"),
    [
        ({}, True),
        ({"queue": "long"}, True),
        ({SCALES: False}, False),
        ({"nodes": "gen3-*"}, False),
        ({"nodes": "gen3-*", SCALES: True}, True),
    ],
)
def test_the_default_goes_by_the_nodes_and_leaves_lsf_alone(add, fields, scales):
    add(POWER | fields)
    period = Benchmark.objects.get().period
    assert (period.scales("htcondor"), period.scales("lsf")) == (scales, False)


def test_a_stored_benchmark_keeps_its_setting(site, api, tmp_path):
    benchmark = site.benchmarks.create(**POWER, scale_by_htcondor_factor=False)
    api.put(f"/api/v1/accounting/benchmarks/{benchmark.pk}/", POWER | {"site": site.pk})
    text = f"sites: [{{name: {site.name}, benchmarks: [{{type: HEPscore23, level: 11}}]}}]"
    apply_configuration("site.yaml", text.encode())
    (tmp_path / "history").touch()
    ingest("--benchmark", "HEPscore23=12", "--format", "htcondor", tmp_path / "history")
    assert Benchmark.objects.values_list("level", SCALES).get() == (12, False)


def test_an_export_gives_back_settings_that_are_not_the_default(site):
    site.benchmarks.create(**POWER, scale_by_htcondor_factor=False)
    site.benchmarks.create(**POWER, nodes="gen3-*", scale_by_htcondor_factor=True)
    exported = export_configuration()
    assert apply_configuration("site.yaml", exported.encode()).changes == []
    site.benchmarks.all().delete()
    apply_configuration("site.yaml", exported.encode())
    assert export_configuration() == exported
