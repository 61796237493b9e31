import pytest

from crr.models import Publication, Resource, Revision, Share
from crr.services import importing
from crr.services.importing import import_file, restore_revision
from crr.services.publishing import export
from crr.services.sources import Source
from portal.console.models import SourceLink
from portal.core.actor import Channel, acting
from portal.core.errors import Refusal
from portal.core.models import Change, Site
from tests.core.browsing import Form
from tests.crr.files import CASES, CLEAN, CONDOR, GPU, cases_with, file_of

pytestmark = pytest.mark.postgresql


@pytest.mark.parametrize("case", cases_with("document"))
def test_importing_a_file_or_its_own_download_again_changes_nothing(case, load, client, run_tasks):
    data = (CASES / case / "input.json").read_bytes()
    load(data)
    logged = Change.objects.count()
    for again in (data, client.get("/crr.json").content):
        assert import_file(Source("again", again)).sites[0].changes == []
    assert (Change.objects.count(), run_tasks()) == (logged, [])


def test_an_import_keeps_the_rows_that_others_refer_to(resource, load):
    share = resource.shares.get(name="long")
    load(CLEAN.replace(b"2.5", b"3.5"))
    assert Share.objects.get(pk=share.pk).max_main_memory_gb == 3.5


def test_resources_that_a_file_lacks_stay_in_place_unless_it_prunes(load, downloaded):
    load(file_of(a={}, b={}, c={}, draft={}))
    Resource.objects.get(name="draft").store(is_draft=True)
    load(file_of(c={}, a={}, new={}))
    assert list(downloaded()) == ["c", "b", "a", "new"]
    load(file_of(new={}, a={}), prune=True)
    assert list(downloaded()) == ["new", "a"]
    assert {resource.name for resource in Resource.objects.all()} == {"new", "a", "draft"}


def test_a_file_publishes_over_a_draft_of_the_same_name_and_says_so(resource, load, downloaded):
    resource.store(is_draft=True)
    assert load(CLEAN).warnings == [f'resource "{CONDOR}" replaces the draft of that name']
    assert list(downloaded()) == [CONDOR, GPU]


def test_a_file_may_hold_several_sites_in_any_letter_case(site, load, downloaded):
    report = load(file_of(a={"site": "example-site"}, b={"site": "OTHER"}))
    assert list(map(str, report.sites)) == [
        "EXAMPLE-SITE: 1 change",
        "OTHER (a new site): 1 change",
    ]
    assert downloaded()["a"]["site"] == "EXAMPLE-SITE"
    assert list(downloaded("OTHER")) == ["b"]


def test_a_dry_run_reports_what_the_import_then_does(load):
    preview = load(CLEAN, dry_run=True)
    assert not Site.objects.exists()
    assert preview == load(CLEAN)


def test_a_new_site_that_looks_misspelt_is_pointed_out(site, load):
    report = load(file_of(farm={"site": "EXAMPEL-SITE"}), dry_run=True)
    assert '"EXAMPLE-SITE" exists; is one of them misspelt?' in report.warnings[-1]


@pytest.mark.parametrize("name", ["../up", "two words", "schema", "x" * 101])
def test_a_site_name_that_cannot_be_downloaded_is_refused(name, load):
    with pytest.raises(Refusal, match='resource "farm", site: '):
        load(file_of(farm={"site": name}))


def test_top_level_keys_are_published_until_a_pruning_file_lacks_them(load, client):
    load(b'{"contact": "ops",' + CLEAN.lstrip()[1:])
    load(CLEAN)
    assert client.get("/crr.json").json()["contact"] == "ops"
    load(CLEAN, prune=True)
    assert "contact" not in client.get("/crr.json").json()


@pytest.mark.parametrize("other", ["THEIRS", "UNHEARD-OF"])
def test_a_limited_user_can_neither_import_into_nor_make_another_site(other, site, make_user, load):
    Site.objects.create(name="THEIRS")
    user = make_user("CRR editor", only=[site])
    with acting(Channel.API, lambda: user):
        with pytest.raises(Refusal, match="not one of your sites"):
            load(file_of(ours={}, theirs={"site": other}))
        assert not Resource.objects.exists()
        load(file_of(ours={}))
    assert (Resource.objects.get().site, Site.objects.count()) == (site, 2)


def test_a_revision_is_restored_to_a_renamed_site_and_loses_no_resource(resource, load, downloaded):
    first = Revision.objects.get()
    load(file_of(later={}, **{CONDOR: {"os": "EL10"}}), prune=True)
    resource.site.name = "RENAMED"
    resource.site.save()
    restore_revision(Revision.objects.get(pk=first.pk))
    now = downloaded("RENAMED")
    assert list(now) == [CONDOR, GPU]
    assert now[CONDOR]["shares"] == first.document["computingresources"][CONDOR]["shares"]
    assert Resource.objects.get(name="later").is_draft


def test_a_second_site_leaves_the_short_address_to_the_first(resource, load, client):
    load(file_of(a={"site": "ANOTHER"}))
    assert CONDOR in client.get("/crr.json").json()["computingresources"]


@pytest.mark.parametrize(
    ("keys", "is_told"),
    [
        ({"capacity_hs06": 5}, True),
        ({"max_walltime_minutes": 5}, True),
        ({"shares": {"long": {"max_memory_gb": 5}}}, True),
        ({"capacity_HS06": 5, "shares": {"long": {"max_walltime_minutes": 5}}}, False),
    ],
)
def test_a_file_of_the_later_form_is_told_its_address(db, load, keys, is_told):
    warnings = load(file_of(a={"site": "SITE", **keys})).warnings
    assert ("/crr/SITE.json?version=1.5" in str(warnings)) == is_told


def test_a_capacity_in_hepscore_is_read_unless_there_is_one_in_hs06(db, load, downloaded):
    both = {"site": "SITE", "capacity_HS06": 900, "capacity_hs23": 1000}
    load(file_of(a={"site": "SITE", "Capacity_HS23": "1200.5"}, b=both))
    a, b = downloaded("SITE").values()
    assert (a["capacity_HS06"], "Capacity_HS23" in a) == (1200.5, False)
    assert b.items() >= both.items()


def test_a_top_level_key_that_stays_is_pointed_out_and_can_be_removed(load, admin_client, api):
    load(b'{"contact": "ops",' + CLEAN.lstrip()[1:])
    assert '"contact" is not in the file, but stays published' in load(CLEAN).warnings[-1]
    pk = Publication.objects.get().pk
    form = Form(admin_client, f"/admin/crr/publication/{pk}/change/")
    assert form["own_keys"] == '{"contact": "ops"}'
    form.submit({"own_keys": ""})
    assert "contact" not in export(Site.objects.get())
    url = f"/api/v1/crr/publications/{pk}/own-keys/"
    assert api.put(url, {"own_keys": {"computingresources": 1}}).status_code == 400
    api.put(url, {"own_keys": {"note": "hi"}})
    assert '"note": "hi"' in export(Site.objects.get())


def test_a_file_of_too_many_sites_is_refused(load):
    with pytest.raises(Refusal, match="more than 200 sites"):
        load(file_of(**{f"r{n}": {"site": f"S{n}"} for n in range(201)}))


def test_an_import_sees_an_edit_made_while_it_was_worked_out(resource, monkeypatch, downloaded):
    def edit_first(plans):
        monkeypatch.undo()
        resource.store(os="Edited meanwhile")
        return False

    monkeypatch.setattr(importing, "_is_large", edit_first)
    (report,) = import_file(Source("crr.json", CLEAN)).sites
    assert [change.before for change in report.changes] == ['"Edited meanwhile"']
    assert downloaded()[CONDOR]["os"] == "AlmaLinux9.4"


def test_writing_in_bulk_stores_what_saving_row_by_row_does(load, monkeypatch):
    def rows_after_three_imports():
        load(file_of(gone={"shares": {"a": {}}}, linked={}, kept={"shares": {"a": {}}}))
        load(CLEAN)
        source = Site.objects.get().log_sources.create(name="lsf")
        SourceLink.objects.create(source=source, resource=Resource.objects.get(name="linked"))
        load(CLEAN.replace(b'"long"', b'"longer"').replace(b"2048", b"4096"), prune=True)
        assert not SourceLink.objects.exists()
        rows = [(r.position, r.as_entry()) for r in Resource.objects.all()]
        Site.objects.all().delete()
        return rows

    row_by_row = rows_after_three_imports()
    monkeypatch.setattr(importing, "MAX_LOGGED_ROWS", 0)
    assert rows_after_three_imports() == row_by_row


def test_a_large_import_takes_few_queries_and_moves_versions_on(
    load, django_assert_max_num_queries
):
    def large(os):
        return file_of(**{f"r{n}": {"os": os, "shares": {"a": {}}} for n in range(400)})

    load(large("EL9"))
    with django_assert_max_num_queries(40):
        import_file(Source("crr.json", large("EL10")))
    assert set(Resource.objects.values_list("os", "version")) == {("EL10", 2)}
    assert "400 stored or deleted" in str(Change.objects.first().changes)
