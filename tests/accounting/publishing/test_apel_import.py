import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.utils import timezone

from accounting.domain.sample_logs import write_logs
from accounting.models import Benchmark, LogSource, PublishingSettings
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
        ({"parser": PARSER.replace("LSF", "cron")}, r"\[batch\] type: must be one of lsf"),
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
            "first_month": "2025-10",
        },
        follow=True,
    )
    assert "EXAMPLE-SITE publishes summaries-v0.2 from 2025-10." in reply.text
    assert 'value="2025-10"' in reply.text
