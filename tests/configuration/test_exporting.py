import pytest
from rest_framework.mixins import CreateModelMixin, UpdateModelMixin

from accounting.models import Broker
from cloudsched.models import Cloud, VMLife
from portal.configuration.exporting import export_configuration
from portal.configuration.kinds import KIND_OF
from portal.core.models import Schedule, Site
from portal.federations.models import CollectedSite, Federation, Membership
from tests.accounting.publishing.broker import make_identity
from tests.console import world

# What the API can edit, and the file leaves out on purpose.
NOT_CONFIGURATION = {
    *("crr.resource", "crr.share", "crr.accesspoint"),  # the CRR has a file of its own
    *("core.user", "core.role", "core.token"),
    "accounting.shipper",  # it is an API token, which is shown only once
    "console.finding",  # a silence lasts only as long as its finding
}


def editable_viewsets(patterns):
    for pattern in patterns:
        view = getattr(getattr(pattern, "callback", None), "cls", object)
        if issubclass(view, CreateModelMixin | UpdateModelMixin):
            yield view
        yield from editable_viewsets(getattr(pattern, "url_patterns", ()))


def test_all_that_the_api_can_edit_is_in_the_file():
    from portal.urls import urlpatterns

    editable = {view.queryset.model._meta.label_lower for view in editable_viewsets(urlpatterns)}
    assert editable - NOT_CONFIGURATION == {
        kind.model._meta.label_lower for kind in KIND_OF.values()
    }


@pytest.fixture
def everything(db, tmp_path):
    site, _ = world.build("first-site")
    site.mapping_rules.update(fqan="/atlas")
    for priority in (1, 2):
        site.mapping_rules.create(field="user", pattern="*", fqan="/cms", priority=priority)
    identity = make_identity(tmp_path, "portal")
    certificate, key = identity.certificate.read_text(), identity.key.read_text()
    Broker.objects.create(host="127.0.0.1", port=9, certificate=certificate, private_key=key)
    return site


def test_an_export_applies_without_a_change_and_has_no_secret(everything, apply):
    text = export_configuration()
    report = apply(text, prune=True)
    assert (report.changes, report.warnings) == ([], [])
    assert world.SECRET not in text
    assert "PRIVATE KEY" not in text


def test_an_export_brings_back_what_was_removed_or_changed(everything, apply):
    Cloud.objects.update(is_polled=False)
    before = export_configuration()
    VMLife.objects.all().delete()
    Membership.objects.update(left="2026-01-01")
    for kind in reversed(KIND_OF.values()):
        if kind.model not in (Site, Broker, Schedule, CollectedSite, Federation):
            kind.model.objects.all().delete()
    Schedule.objects.update(enabled=False)
    apply(before)
    assert export_configuration() == before


def test_what_a_poll_or_the_clock_moves_is_not_exported(everything):
    text = export_configuration()
    assert [word for word in ("quota_cores", "next_run_at", "flavor_id") if word in text] == []
