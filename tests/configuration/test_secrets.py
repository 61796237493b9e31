import pytest

from cloudsched.models import Cloud, Group
from portal.configuration.exporting import export_configuration
from portal.core.errors import Refusal
from portal.core.models import Change

SECRET = "dummy-password"


def cloud(fields):
    return f"cloud_groups: [{{name: g, clouds: [{{name: north, {fields}}}]}}]"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("NORTH_PASSWORD", SECRET)


def test_a_secret_is_stored_once_and_never_shown(apply, monkeypatch):
    text = cloud("password: {env: NORTH_PASSWORD}")
    added = apply(text)
    assert Cloud.objects.get().password.reveal() == SECRET
    assert apply(text).changes == []
    assert apply(export_configuration(), prune=True).changes == []

    monkeypatch.setenv("NORTH_PASSWORD", f"{SECRET}-2")
    changed = apply(text)
    assert changed.counts["changed"] == 1
    shown = [added, changed, export_configuration(), list(Change.objects.values())]
    assert SECRET not in str(shown)

    apply(cloud("password: ''"))
    assert not Cloud.objects.get().password


def test_a_file_is_found_beside_the_configuration(apply, tmp_path):
    (tmp_path / "token").write_bytes(b"one line\r\n")
    (tmp_path / "key.pem").write_text("two\nlines\n")
    apply("cloud_groups: [{name: g, htcondor_token: {file: token}, worker_key: {file: key.pem}}]")
    group = Group.objects.get()
    assert group.htcondor_token.reveal() == "one line"
    assert group.worker_key.reveal() == "two\nlines\n"


def test_a_stored_secret_goes_to_a_new_address_only_if_it_is_given_again(apply):
    apply(cloud("authurl: 'http://127.0.0.1:9/a', password: {env: NORTH_PASSWORD}"))
    with pytest.raises(Refusal, match=r"password: .* Enter this again"):
        apply(cloud("authurl: 'http://127.0.0.1:9/b'"))
    (change,) = apply(
        cloud("authurl: 'http://127.0.0.1:9/b', password: {env: NORTH_PASSWORD}")
    ).changes
    assert list(change.after) == ["authurl"]


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        (SECRET, "Keep a secret out of the file."),
        ("{env: NOT_SET_ANYWHERE}", "The environment variable NOT_SET_ANYWHERE is empty or not"),
        ("{file: absent}", "absent: No such file or directory."),
        ("{vault: x}", "Write {env: NAME} or {file: PATH}."),
    ],
)
def test_a_secret_that_cannot_be_had_is_refused(apply, value, fault):
    with pytest.raises(Refusal) as refusal:
        apply(cloud(f"password: {value}"))
    assert fault in str(refusal.value)
    assert SECRET not in str(refusal.value)
