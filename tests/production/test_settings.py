"""Settings are read once, at the start, so each test reads them afresh."""

import os
import re
import runpy
from unittest.mock import patch

import pytest
from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured

from portal.environment import Environment
from tests.processes import ROOT, Portal


@pytest.fixture
def read_settings(tmp_path):
    def read(**variables):
        with patch.dict(os.environ, {"PORTAL_DATA_DIR": str(tmp_path), **variables}, clear=True):
            return runpy.run_module("portal.settings", alter_sys=False)

    return read


pytestmark = pytest.mark.filterwarnings("ignore:'portal.settings' found in sys.modules")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORTAL_PUBLIC_URL", "portal.example.org"),
        ("PORTAL_PUBLIC_URL", "https://example.org/portal/"),
        ("PORTAL_PUBLIC_URL", "https://example.org:port"),
        ("PORTAL_PROXY_COUNT", "-1"),
        ("PORTAL_WEB_PROCESSES", "0"),
        ("PORTAL_DEBUG", "flase"),
        ("PORTAL_LOG_LEVEL", "loud"),
        ("PORTAL_API_RATE", "100"),
        ("PORTAL_ENCRYPTION_KEYS", "hunter2"),
        ("PORTAL_ENCRYPTION_KEYS", ","),
        ("PORTAL_EMAIL_URL", "imap://portal:hunter2@mail.example.org"),
        ("PORTAL_OIDC_ISSUER", "http://iam.example.org"),
        ("PORTAL_OIDC_ISSUER", "https://iam.example.org"),  # with no client
        ("PORTAL_OIDC_ROLES", "ops=viewer"),
        ("PORTAL_OIDC_ROLES", '["viewer"]'),
        ("DATABASE_URL", "mysql://portal:hunter2@db.example.org/portal"),
        ("DATABASE_URL", "postgres://portal:hunter2/@db.example.org/portal"),
        ("DATABASE_URL", "postgres://portal:hunter2@db.example.org"),
        ("REDIS_URL", "cache.example.org:6379"),
        ("REDIS_URL", "redis://:hunter2@cache.example.org/portal"),
        ("PORTAL_SECRET_KEY_FILE", "/no/such/file"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_no_password_is_quoted(read_settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read_settings(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_a_bad_value_ends_a_command_without_a_traceback(tmp_path):
    result = Portal(tmp_path, PORTAL_PROXY_COUNT="two").attempt("serve")
    assert result.returncode == 1
    assert result.stderr == "Bad setting: PORTAL_PROXY_COUNT must be a whole number.\n"


def test_an_empty_value_counts_as_none(read_settings):
    settings = read_settings(PORTAL_PROXY_COUNT="", DATABASE_URL=" ", PORTAL_DEBUG="")
    assert (settings["PROXY_COUNT"], settings["DEBUG"]) == (0, False)
    assert settings["DATABASES"]["default"]["ENGINE"].endswith("sqlite3")


def test_secrets_come_from_files_and_then_none_is_generated(read_settings, tmp_path):
    keys = [Fernet.generate_key().decode() for _ in range(2)]
    contents = {
        "PORTAL_SECRET_KEY": "$starts-like-a-variable\n",
        "PORTAL_ENCRYPTION_KEYS": "\n".join(keys) + "\n",
        "DATABASE_URL": "postgres://portal:a%2Fb@127.0.0.1/portal\r\n",
        "PORTAL_EMAIL_URL": "smtp+tls://portal:hunter2@127.0.0.1:587\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    settings = read_settings(**{f"{name}_FILE": str(tmp_path / name) for name in contents})
    assert settings["SECRET_KEY"] == "$starts-like-a-variable"
    assert settings["ENCRYPTION_KEYS"] == keys
    assert settings["DATABASES"]["default"]["PASSWORD"] == "a/b"
    assert (settings["EMAIL_HOST_PASSWORD"], settings["EMAIL_USE_TLS"]) == ("hunter2", True)
    assert list((tmp_path / "keys").iterdir()) == []


def test_with_no_proxy_no_forwarded_header_is_believed(read_settings):
    assert read_settings()["SECURE_PROXY_SSL_HEADER"] is None


def test_an_https_address_is_all_that_check_deploy_needs(tmp_path):
    portal = Portal(tmp_path, PORTAL_PUBLIC_URL="https://portal.example.org/")
    assert "no issues (0 silenced)" in portal.run("check", "--deploy", "--fail-level=WARNING")


def test_the_manual_lists_just_the_settings_that_are_read(read_settings):
    with patch.object(
        Environment, "get_value", autospec=True, side_effect=Environment.get_value
    ) as get:
        read_settings(PORTAL_PUBLIC_URL="https://portal.example.org")
    listed = re.findall(r"^\| `(\w+)`", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE)
    assert set(listed) == {call.args[1] for call in get.call_args_list}
