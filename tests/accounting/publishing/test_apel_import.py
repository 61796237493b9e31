import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.utils import timezone

from accounting.apel.config_import import import_apel_config
from accounting.apel.domain.config import ConfigFile
from accounting.apel.domain.group_map import read_group_map
from accounting.models import Benchmark, LogSource, MappingRule, PublishingSettings
from portal.console.demo.sample_logs import write_logs
from portal.core.models import Site
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import Server, run
from tests.accounting.publishing.test_apel_config import CLIENT, PARSER


@pytest.fixture
def parser(db, data_dir):
    return PARSER.replace("/var/log/cream", "/var/log/lsf").replace("/var/log", f"{data_dir}/logs")


@pytest.fixture
def import_files(tmp_path, parser):
    def call(*arguments, client=CLIENT, parser=parser):
        (tmp_path / "client.cfg").write_text(client)
        (tmp_path / "parser.cfg").write_text(parser)
        files = tmp_path / "client.cfg", tmp_path / "parser.cfg"
        return run("accounting_import_apel", *map(str, files), *arguments)

    return call


def test_an_imported_site_publishes_as_its_apel_client_did(import_files, data_dir, run_tasks):
    write_logs(data_dir / "logs" / "lsf", [one_job(id=1), one_job(id=2, vo="ops")])
    import_files("--first-month", "2025-10")
    run_tasks()
    run("accounting_publish")
    server = Server()
    [record] = server.drain()
    assert "APEL-summary-job-message: v0.2" in server.tables
    assert (record["VO"], record["GlobalUserName"]) == ("atlas", "withheld")
    assert (record["ServiceLevelType"], record["ServiceLevel"]) == ("HEPscore23", "40.625")


def test_publishing_starts_next_month_and_a_second_import_adds_nothing(import_files):
    assert import_files() == import_files()
    assert (Benchmark.objects.count(), LogSource.objects.count()) == (3, 1)
    assert 0 < (PublishingSettings.objects.get().first_month - timezone.now().date()).days <= 31


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"parser": PARSER}, "parser.cfg: paths: .*PORTAL_LOG_FOLDERS"),
        (
            {"parser": PARSER.replace("LSF", "cron")},
            r"\[batch\] type: must be one of htcondor, slurm, lsf",
        ),
        ({"client": CLIENT.replace("9.5", "-1")}, "client.cfg, the benchmark of local-batch"),
        ({"client": CLIENT.replace("9.5", "nan")}, "client.cfg, the benchmark of local-batch"),
        ({"client": CLIENT.replace("ops", "o\0s")}, "client.cfg: not a text file"),
    ],
)
def test_a_refused_import_stores_nothing(import_files, files, fault):
    with pytest.raises(CommandError, match=fault):
        import_files(**files)
    assert not Site.objects.exists()


def test_the_files_can_be_uploaded_in_the_admin(admin_client, parser):
    reply = admin_client.post(
        "/admin/accounting/publishingsettings/import/",
        {
            "client": SimpleUploadedFile("client.cfg", CLIENT.encode()),
            "parser": SimpleUploadedFile("parser.cfg", parser.encode()),
            "group_map": SimpleUploadedFile("ce.map", b"* probe /ops"),
            "first_month": "2025-10",
        },
        follow=True,
    )
    assert "EXAMPLE-SITE publishes summaries-v0.2 from 2025-10." in reply.text
    assert "The portal publishes from 2025-10." in reply.text
    assert "ce.map gives 1 mapping rule." in reply.text


def test_the_files_can_be_sent_to_the_api(api, api_as, make_user, parser):
    def post(client, files):
        uploads = {name: SimpleUploadedFile(f"{name}.cfg", text.encode()) for name, text in files}
        url = "/api/v1/accounting/publishing-settings/import/"
        return client.post(url, uploads | {"first_month": "2025-10"}, format="multipart")

    files = [("client", CLIENT), ("parser", parser)]
    assert post(api_as(make_user("viewer")), files).status_code == 403
    assert "client.cfg: no [unloader]" in post(api, [("client", parser), files[1]]).data["detail"]
    reply = post(api, files).data
    assert reply["settings"]["first_month"] == "2025-10-01"
    assert reply["done"][0] == "EXAMPLE-SITE publishes summaries-v0.2 from 2025-10."
    post(api, [*files, ("group_map", "* probe /ops")])
    assert MappingRule.objects.get().rule == ("user", "probe", "/ops")


def test_the_ces_group_map_becomes_rules_with_the_owners_first(import_files, tmp_path):
    (path := tmp_path / "ce.map").write_text("* https://iam/,7dee /astro\n* /^probe/ /ops\n")
    assert import_files("--group-map", str(path)) == import_files("--group-map", str(path))
    assert [row.rule for row in MappingRule.objects.all()] == [
        ("user", "probe*", "/ops"),
        ("token", "https://iam/,7dee", "/astro"),
    ]


def test_a_second_import_follows_the_map_and_keeps_the_operators_rules(parser):
    import_texts(CLIENT, parser, "* a /one\n* b /two\n* c /three\n")
    MappingRule.objects.filter(pattern="a").update(fqan="/mine")
    MappingRule.objects.filter(pattern="b").delete()
    MappingRule.objects.create(site=Site.objects.get(), field="user", pattern="d", fqan="/own")

    import_texts(CLIENT, parser, "* c /new\n* a /one\n* b /two\n* d /four\n")

    assert list(MappingRule.objects.values_list("pattern", "fqan")) == [
        ("d", "/own"),
        ("c", "/new"),
        ("a", "/mine"),
    ]


def import_texts(client, parser, group_map=""):
    files = (ConfigFile("a.cfg", io.BytesIO(text.encode())) for text in (client, parser))
    rules = read_group_map("a.map", io.BytesIO(group_map.encode())) if group_map else None
    return import_apel_config(*files, None, rules)


def test_a_second_import_keeps_the_operators_changes_and_says_what_it_changed(parser):
    import_texts(CLIENT, parser)
    PublishingSettings.objects.update(message_format="normalised-v0.4", withhold_dns=False)
    first, second, _ = Benchmark.objects.exclude(submit_host="").order_by("pk")
    first.level = 99
    first.save()
    second.delete()
    LogSource.objects.update(paths=(kept := LogSource.objects.get().patterns[0] + ".gz"))

    imported = import_texts(CLIENT.replace("9.5", "10"), parser)

    assert (imported.settings.message_format, imported.settings.withhold_dns) == (
        "normalised-v0.4",
        False,
    )
    assert sorted(Benchmark.objects.values_list("level", flat=True)) == [10, 99]
    assert LogSource.objects.get().paths == kept
    assert [line for line in imported.done if line.startswith("Changed")] == [
        'Changed "level" of the benchmark of local-batch from 9.5 to 10.'
    ]
    assert sum(note.startswith(("Kept", "Left out")) for note in imported.notes) == 4


def test_a_second_import_replaces_the_job_records_that_an_earlier_release_chose(parser):
    client = CLIENT.replace("send_summaries = true", "")
    settings = import_texts(client, parser).settings
    settings.message_format = "jobs-v0.3"
    settings.imported["the publishing settings"]["message_format"] = "jobs-v0.3"
    settings.save()

    assert import_texts(client, parser).settings.message_format == "summaries-v0.2"


def test_a_second_import_first_names_the_sent_months_that_it_changes(
    import_files, parser, data_dir, run_tasks
):
    write_logs(data_dir / "logs" / "lsf", [one_job()])
    import_files("--first-month", "2025-10")
    run_tasks()
    run("accounting_publish")
    notes = import_texts(CLIENT.replace("12.5", "25"), parser).notes
    assert notes[0].startswith(
        "This changes 1 month that EXAMPLE-SITE has sent: 2025-10 (work +100.0%)"
    )


def test_the_first_of_several_lines_for_one_ce_counts(parser):
    specs = "manual_spec1=ce.example.org,HEPSPEC,10\nmanual_spec2=CE.example.org,HEPSPEC,20"
    import_texts(f"[spec_updater]\n{specs}\n[unloader]", parser)
    assert str(Benchmark.objects.get()) == "HEPSPEC 10"


def test_each_parser_says_only_how_its_own_jobs_scale(parser):
    def scaling():
        return set(
            Benchmark.objects.values_list("scale_by_host_factor", "scale_by_htcondor_factor")
        )

    import_texts(CLIENT, parser.replace("LSF", "HTCondor"))
    assert scaling() == {(False, True)}
    import_texts(CLIENT, parser)
    assert scaling() == {(True, True)}
    notes = import_texts(CLIENT, parser.replace("LSF", "SGE")).notes
    assert scaling() == {(True, True)}
    assert any("cputmult and wallmult" in note for note in notes)
