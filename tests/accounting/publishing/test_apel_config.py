from io import BytesIO

import pytest

from accounting.apel.domain.config import ConfigFile, read_config
from portal.core.errors import Refusal
from tests.accounting.publishing.samples import level

CLIENT = """\
[db]
password = 100%secret

[spec_updater]
enabled = false
site_name = EXAMPLE-SITE
spec_type = HEPSPEC
spec_value = 9.5
manual_spec1 = ce01.example.org:8443/cream-lsf-grid,HEPscore23,12.5
manual_spec2 = ce02.example.org:8443/cream-lsf-grid, si2k, 2500

[joiner]
local_jobs = true

[unloader]
send_summaries = true
withhold_dns = true
exclude_vos = ops, dteam
"""
PARSER = """\
[site_info]
site_name = EXAMPLE-SITE

[blah]
enabled = true
dir = /var/log/cream
filename_prefix = blahp.log

[batch]
enabled = true
type = LSF
dir = /var/log/lsf
filename_prefix = lsb.acct
subdirs = true
scale_host_factor = true
"""


def read(client=CLIENT, parser=PARSER):
    return read_config(
        ConfigFile("client.cfg", BytesIO(client.encode())),
        ConfigFile("parser.cfg", BytesIO(parser.encode())),
    )


def test_benchmarks_and_log_folders_are_read():
    config = read()
    assert config.benchmarks == {
        "ce01.example.org:8443/cream-lsf-grid": level("HEPscore23", "12.5"),
        "ce02.example.org:8443/cream-lsf-grid": level("Si2k", 2500),
        "local-batch": level("HEPSPEC", "9.5"),
    }
    assert config.log_patterns == ["/var/log/lsf/**/lsb.acct*", "/var/log/cream/blahp.log*"]


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("", "summaries-v0.2"),
        ("dict_benchmark_type = yes", "summaries-v0.4"),
        ("send_ur = true", "summaries-v0.2"),
        ("send_summaries = true", "summaries-v0.2"),
        ("send_summaries: True\ndict_benchmark_type = on", "summaries-v0.4"),
    ],
)
def test_the_format_is_summaries_and_a_client_that_sent_job_records_is_told(options, name):
    config = read(CLIENT.replace("send_summaries = true", options))
    assert config.format.name == name
    is_told = any("chooses summaries instead" in note for note in config.notes)
    assert is_told == ("send_summaries" not in options)


def test_a_file_saved_on_windows_reads_the_same():
    assert read("\ufeff" + CLIENT.replace("\n", "\r\n")) == read()


def test_a_file_in_another_encoding_is_refused_with_its_line():
    with pytest.raises(Refusal, match=r"client\.cfg, line 2: not UTF-8 text"):
        ConfigFile("client.cfg", BytesIO("[batch]\ndir = /logs/Zürich".encode("latin-1")))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("password = 100%secret", "100%secret", "client.cfg, line 2: not `option = value`."),
        ("[db]", "", "client.cfg, line 2: text before any [section]."),
        ("[joiner]", "[db]", "client.cfg, line 12: given twice."),
        ("local_jobs = true", "local_jobs = maybe", "[joiner] local_jobs: must be true or false"),
        (",12.5", "", "[spec_updater] manual_spec1: must be `submit host,type,level`"),
        ("12.5", "fast", "manual_spec1: 'fast' is not a number"),
        ("si2k", "flops", "manual_spec2: 'flops' is not one of Si2k, HEPSPEC, HEPscore23"),
        ("EXAMPLE-SITE", "OTHER", "site_name: is EXAMPLE-SITE, but client.cfg has OTHER"),
        ("[unloader]", "[batch]", "client.cfg: no [unloader] section"),
        ("[db]", "#" * 100_000, "client.cfg: over 100,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_place_and_never_shows_the_password(old, new, fault):
    with pytest.raises(Refusal) as refusal:
        read(CLIENT.replace(old, new))
    assert fault in str(refusal.value)
    assert "secret" not in str(refusal.value)
