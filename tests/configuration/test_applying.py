from pathlib import Path
from random import Random

import pytest
from django.core.management import call_command
from django.db.models.signals import post_save

from accounting.ingest.runs import read_source
from accounting.models import Benchmark, Job, LogSource, MappingRule, PublishingSettings
from cloudsched.models import Alias, Cloud, Flavor
from portal.console.demo.sample_logs import JobKind, Workload, draw_jobs, write_logs
from portal.console.models import CloudLink
from portal.core.errors import Refusal
from portal.core.files import data_folder
from portal.core.models import VO, Change, Schedule, Site, TaskRun
from portal.federations.models import Membership, Pledge
from tests.console import world
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql

NOTHING = {"added": 0, "changed": 0, "removed": 0}
SITE = """
sites:
  - name: EXAMPLE-SITE
    benchmarks: [{{type: HEPscore23, level: 12.5}}]
    mapping_rules: [{{field: user, pattern: "cms*", fqan: /cms}}]
    log_sources: [{{name: farm, format: slurm, paths: [{logs}/a, {logs}/b]}}]
    publishing_settings: {{first_month: 2027-01, exclude_vos: [ops, dteam]}}
    retention: {{months: 18}}
    pledges: [{{vo: atlas, year: 2026, power: 12000}}]
"""


@pytest.fixture
def text(data_dir):
    return SITE.format(logs=data_dir / "logs")


def faults(apply, text, **options):
    with pytest.raises(Refusal) as refusal:
        apply(text, **options)
    return list(refusal.value.faults)


def test_a_file_is_stored_and_logged_and_changes_nothing_the_second_time(apply, text, data_dir):
    assert apply(text).counts == NOTHING | {"added": 8}

    assert LogSource.objects.get().patterns == [f"{data_dir}/logs/a", f"{data_dir}/logs/b"]
    settings = PublishingSettings.objects.get()
    assert (str(settings.first_month), settings.exclude_vos) == ("2027-01-01", "ops, dteam")
    assert str(Pledge.objects.get()) == "EXAMPLE-SITE to atlas, 2026"
    assert Change.objects.filter(object_repr="HEPscore23 12.5", channel="command").exists()

    TaskRun.objects.all().delete()
    logged = Change.objects.count()
    assert apply(text, prune=True).changes == []
    assert (Change.objects.count(), TaskRun.objects.count()) == (logged, 0)


def test_a_dry_run_reports_the_same_and_stores_nothing(apply, text):
    planned = apply(text, dry_run=True)
    assert not any(model.objects.exists() for model in (Site, VO, TaskRun))
    assert planned == apply(text)


def test_a_field_that_is_left_out_keeps_its_value(apply, text):
    apply(text)
    (change,) = apply("sites: [{name: example-site, benchmarks: [{level: 14}]}]").changes
    assert (change.action, change.place) == ("changed", "sites[example-site].benchmarks")
    assert (change.before, change.after) == ({"level": 12.5}, {"level": 14})
    assert str(Benchmark.objects.get()) == "HEPscore23 14"
    assert Site.objects.get().name == "EXAMPLE-SITE"


def test_a_spelling_that_the_model_tidies_is_no_change(apply, text):
    apply(text)
    same = "sites: [{name: EXAMPLE-SITE, publishing_settings: {first_month: 2027-01-15}}]"
    assert apply(same).changes == []


def test_a_key_that_the_model_tidies_finds_its_row(apply):
    host = "{submit_host: 'ce01.example.org:8443/cream-lsf-grid', held_back: yes}"
    text = f"sites: [{{name: A, submit_host_settings: [{host}]}}]"
    assert (apply(text).counts["added"], apply(text, prune=True).changes) == (2, [])


def test_a_federations_site_is_a_name_or_has_the_month_that_it_joined(apply):
    sites = "sites: [{name: A}, {name: B}]\n"
    apply(sites + "federations: [{name: T2, sites: [A, {site: b, joined: 2026-10}]}]")
    joined = {str(each): str(each.joined) for each in Membership.objects.all()}
    assert joined == {"A in T2": "None", "B in T2": "2026-10-01"}
    report = apply(sites + "federations: [{name: T2, sites: [B]}]", prune=True)
    assert [change.place for change in report.changes] == ["federations[T2].sites[A]"]


def test_every_fault_has_its_line_and_the_apis_words_and_nothing_is_stored(apply, api, site):
    found = faults(
        apply,
        """
        sites:
          - name: EXAMPLE-SITE
            retention: {months: 12}
            mapping_rules:
              - field: user
                pattern: x
                fqan: atlas
            benchmarks:
              - {type: HEPscore23, valid_from: 2026-02-01, valid_until: 2026-01-01}
        """,
    )
    rule = {"site": site.pk, "field": "user", "pattern": "x", "fqan": "atlas"}
    (words,) = api.post("/api/v1/accounting/mapping-rules/", rule).json()["errors"]["fqan"]
    assert found == [
        "site.yaml: line 9: sites[EXAMPLE-SITE].benchmarks[2026-02-01]: "
        "The period ends before it starts.",
        f"site.yaml: line 7: sites[EXAMPLE-SITE].mapping_rules[user, x]: fqan: {words}",
    ]
    assert not hasattr(Site.objects.get(), "retention")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("site: []", "line 1: site: There is no such field. Did you mean sites?"),
        ("sites: {name: A}", "sites: This is a list. Start each of its items with a dash."),
        ("sites: [A]", "Each item is fields such as {name: ...}"),
        ("sites: [{description: x}]", "name: This field is required."),
        ("sites: [{name: [A]}]", "name: Not a valid string."),
        ("sites: [{name: A, id: 3}]", "id: There is no such field."),
        ("sites: [{name: A, retention: 18}]", "retention: Write {months: ...}"),
        ("sites:\n- name: A\n- name: a", "line 3: sites[a]: Line 2 has the same name."),
        (
            "sites: [{name: A, pledges: [{vo: x, year: soon}]}]",
            "year: A valid integer is required.",
        ),
        ("sites: [{name: A, pledges: [{year: 2026, power: 1}]}]", "vo: This field is required."),
        ("sites: [{name: A, source_links: [{source: s, resource: r}]}]", 'no log source "s"'),
        ("schedules: [{task: crr.publsh}]", "These are known: accounting."),
        ('vos: [{name: "a\\0"}]', "Null characters are not allowed."),
        ("- a list", "The file must start with one of: vos, sites"),
    ],
)
def test_a_mistake_is_named(apply, text, fault):
    (found,) = faults(apply, text)
    assert fault in found


def test_a_change_that_is_refused_as_it_is_saved_fails_the_file(apply, site):
    def refuse(**_):
        raise Refusal("Not now.")

    post_save.connect(refuse, Site)
    try:
        found = faults(apply, "sites: [{name: EXAMPLE-SITE, description: new}]")
    finally:
        post_save.disconnect(refuse, Site)
    assert found == ["site.yaml: line 1: sites[EXAMPLE-SITE]: Not now."]


def test_a_long_list_of_faults_is_cut(apply):
    found = faults(apply, "sites:\n" + "- {nme: A}\n" * 60)
    assert (len(found), found[-1]) == (51, "site.yaml: And 10 more.")


def test_a_role_can_pass_to_an_object_that_comes_earlier_in_the_file(apply):
    apply("sites: [{name: A}, {name: B, is_default: yes}]")
    apply("sites: [{name: A, is_default: yes, retention: {months: 3}}, {name: B, is_default: no}]")
    assert Site.objects.get(is_default=True, retention__months=3).name == "A"
    apply("sites: [{name: C, is_default: true}]", prune=True)
    assert Site.objects.get(is_default=True) == Site.objects.get()


def test_a_name_means_an_object_of_the_same_group(apply):
    apply("""
        cloud_groups:
          - {name: one, clouds: [{name: north}]}
          - name: two
            aliases: [{name: near, clouds: [north]}]
            clouds: [{name: north, region: NO, project: 0123}]
    """)
    cloud = Alias.objects.get().clouds.get()
    assert (str(cloud), cloud.region, cloud.project) == ("two/north", "NO", "0123")


def test_a_link_may_name_a_group_that_the_file_adds_later(apply, site):
    site.resources.create(name="vms")
    apply("""
        sites: [{name: EXAMPLE-SITE, cloud_links: [{resource: vms, group: new}]}]
        cloud_groups: [{name: new}]
    """)
    assert CloudLink.objects.get().group.name == "new"


def test_prune_removes_only_from_the_lists_that_the_file_has(apply, text):
    apply(text)
    report = apply("sites: [{name: EXAMPLE-SITE, benchmarks: [], retention: }]", prune=True)
    assert [change.place for change in report.changes] == [
        "sites[EXAMPLE-SITE].retention",
        "sites[EXAMPLE-SITE].benchmarks",
    ]
    assert (Benchmark.objects.count(), MappingRule.objects.count()) == (0, 1)


def test_prune_keeps_jobs_and_the_site_that_has_them(apply):
    site, _ = world.build("busy")
    jobs = Job.objects.count()
    source, *with_it = apply("sites: [{name: busy, log_sources: []}]", prune=True).changes
    assert sorted(each.place.removeprefix(source.place)[:9] for each in with_it) == [
        ".shippers",
        ".source_l",
    ]

    (warning,) = apply("sites: []", prune=True).warnings
    assert warning == "sites[busy] is not in its list, but stays: it has CRR resources."
    site.resources.all().delete()
    (warning,) = apply("sites: []", prune=True).warnings
    assert warning.endswith("it has reported summaries.")
    site.reported_summaries.all().delete()
    (warning,) = apply("sites: []", prune=True).warnings
    assert "months" in warning
    assert Job.objects.filter(site=site).count() == jobs > 0


@pytest.fixture
def old_jobs(db, data_dir):
    """A site that publishes nothing, with three jobs of January 2025."""
    site = Site.objects.create(name="OLD")
    site.benchmarks.create(type="HEPscore23", level=10)
    PublishingSettings.objects.create(site=site, enabled=False)
    workload = Workload({"atlas": 1}, {JobKind("grid"): 1}, ("ce01.example.org",))
    ends = range(1_736_500_000, 1_736_500_100)
    write_logs(data_folder("logs"), draw_jobs(Random(1), 3, ends, workload))
    read_source(site.log_sources.create(name="farm", paths=str(data_dir / "logs")))
    return site


def test_a_retention_period_warns_of_the_months_that_it_will_remove(apply, old_jobs):
    (warning,) = apply("sites: [{name: OLD, retention: {months: 1}}]", dry_run=True).warnings
    assert warning.endswith("Its next run removes the jobs of 2025-01 for good.")


def test_the_command_leaves_the_figures_right_with_no_worker(old_jobs, tmp_path):
    before = old_jobs.daily_usage.get().work
    (file := tmp_path / "site.yaml").write_text("sites: [{name: OLD, benchmarks: [{level: 20}]}]")
    call_command("config_apply", file)
    assert old_jobs.daily_usage.get().work == 2 * before


def test_prune_keeps_a_vo_that_a_pledge_names(apply, text):
    apply(text + "vos: [{name: unused}]")
    report = apply(text + "vos: []", prune=True)
    assert [change.place for change in report.changes] == ["vos[unused]"]
    assert VO.objects.get().name == "atlas"


def test_prune_leaves_schedules_and_polled_flavors(apply):
    flavor = "{name: small, flavor_id: 1, cores: 1, ram: 2000}"
    cloud = f"{{name: c, is_polled: no, flavors: [{flavor}]}}"
    apply(f"cloud_groups: [{{name: g, clouds: [{cloud}]}}]")
    Cloud.objects.update(is_polled=True)
    bare = "schedules: []\ncloud_groups: [{name: g, clouds: [{name: c, flavors: []}]}]"
    assert apply(bare, prune=True).changes == []
    Cloud.objects.update(is_polled=False)
    apply(bare, prune=True)
    assert (Flavor.objects.exists(), Schedule.objects.exists()) == (False, True)


@cases_in(Path(__file__).parent / "cases")
def test_case(case, db):
    run_case(case)


def test_pruning_lists_all_that_goes_with_an_object(apply):
    apply("""
    sites:
      - name: A
        pledges: [{vo: atlas, year: 2026, power: 1}, {vo: cms, year: 2026, power: 1}]
      - name: B
    federations: [{name: F, sites: [A, B]}]
    """)
    report = apply("sites: [{name: B}]", prune=True, dry_run=True)
    assert sorted(change.place for change in report.changes) == [
        "sites[A]",
        "sites[A].memberships[A in F]",
        "sites[A].pledges[atlas, 2026]",
        "sites[A].pledges[cms, 2026]",
    ]
    assert str(report) == "0 added, 0 changed, 4 removed"
