"""All that the configuration file holds. A field comes in by being in the API's serializer."""

from collections.abc import Collection, Iterable, Iterator

from django.db.models import Q

from accounting.api.policies import (
    BenchmarkSerializer,
    EnergyFactorsSerializer,
    MappingRuleSerializer,
    PowerRatingSerializer,
)
from accounting.api.publishing import (
    BrokerSerializer,
    PublishingSettingsSerializer,
    SubmitHostSettingsSerializer,
)
from accounting.api.retention import RetentionSerializer
from accounting.api.sources import LogSourceSerializer
from accounting.corrections.move_plans import warning_of_move
from accounting.corrections.retention import plan_retention
from accounting.domain.attribution import machine_of
from accounting.models import Retention
from accounting.models.erasures import erased_names
from cloudsched.api.clouds import CloudSerializer, FlavorSerializer
from cloudsched.api.groups import AliasSerializer, GroupSerializer, MetadataFileSerializer
from cloudsched.models import Cloud, Group, MetadataFile
from cloudsched.models.groups import JOIN_FILE, join_file_content
from portal.configuration.kind import Kind
from portal.console.api.links import CloudLinkSerializer, SourceLinkSerializer
from portal.core.api.sites import SiteSerializer, VOSerializer
from portal.core.api.tasks import ScheduleSerializer
from portal.core.models import Site
from portal.federations.api.federations import (
    CollectedSiteSerializer,
    FederationSerializer,
    MembershipSerializer,
)
from portal.federations.api.pledges import FederationPledgeSerializer, PledgeSerializer


def _data_of(site: Site) -> str:
    """What would go with the site, and no configuration file could bring back."""
    data = {"CRR resources": site.resources, "reported summaries": site.reported_summaries}
    return next((f"it has {name}" for name, rows in data.items() if rows.exists()), "")


def _months_that_go(retention: Retention) -> str:
    going = plan_retention(retention).going
    months = ", ".join(old.month.label for old in going)
    return months and f"Its next run removes the jobs of {months} for good."


def _polled_quotas(cloud: Cloud) -> tuple[str, ...]:
    return ("quota_cores", "quota_ram", "quota_instances") if cloud.has_polled_quota else ()


def _add_join_file(group: Group, listed: Collection[str]) -> str:
    if "metadata_files" in listed and not (group.is_polled or group.is_scheduled):
        return ""  # the export of a snapshot's group, which must come back as it was
    return f"metadata_files[{JOIN_FILE}]" if group.add_join_file() else ""


def _joins_the_pool(file: MetadataFile) -> str:
    is_ours = (file.name, file.cloud_id, file.content) == (JOIN_FILE, None, join_file_content())
    return "VMs join the pool with it. List it as not enabled to do without" if is_ours else ""


_OF_A_SITE = (
    Kind(
        "benchmarks", BenchmarkSerializer, ("submit_host", "queue", "nodes", "valid_from"), "site"
    ),
    Kind(
        "mapping_rules",
        MappingRuleSerializer,
        ("field", "pattern"),
        "site",
        may_repeat=True,
        tidy_key={"pattern": lambda text, site: erased_names(site.pk).hide_in_text(text)},
    ),
    Kind("power_ratings", PowerRatingSerializer, ("queue", "nodes", "valid_from"), "site"),
    Kind("energy_factors", EnergyFactorsSerializer, ("valid_from",), "site"),
    Kind(
        "log_sources",
        LogSourceSerializer,
        parent="site",
        separators={"paths": "\n"},
        warning=warning_of_move,
    ),
    Kind(
        "publishing_settings",
        PublishingSettingsSerializer,
        (),
        "site",
        separators={"include_vos": ", ", "exclude_vos": ", "},
    ),
    Kind(
        "submit_host_settings",
        SubmitHostSettingsSerializer,
        ("submit_host",),
        "site",
        tidy_key={"submit_host": lambda host, site: machine_of(host)},
    ),
    Kind("retention", RetentionSerializer, (), "site", warning=_months_that_go),
    Kind("pledges", PledgeSerializer, ("vo", "year"), "site"),
    Kind("source_links", SourceLinkSerializer, ("source",), "source__site"),
    Kind("cloud_links", CloudLinkSerializer, ("resource",), "resource__site"),
)

_OF_A_CLOUD_GROUP = (
    Kind(
        "clouds",
        CloudSerializer,
        parent="group",
        separators={"default_security_groups": ","},
        own_fields=_polled_quotas,
        children=(
            Kind("flavors", FlavorSerializer, parent="cloud", own_rows=Q(cloud__is_polled=True)),
        ),
    ),
    Kind("aliases", AliasSerializer, parent="group"),
    Kind(
        "metadata_files",
        MetadataFileSerializer,
        ("name", "cloud"),
        "group",
        reason_to_keep=_joins_the_pool,
    ),
)

_OF_A_FEDERATION = (
    Kind("sites", MembershipSerializer, ("site",), "federation", may_be_a_name=True),
    Kind(
        "collected_sites", CollectedSiteSerializer, parent="federation", need_secret=("portal_url",)
    ),
    Kind("pledges", FederationPledgeSerializer, ("vo", "year"), "federation"),
)

KINDS = (
    Kind("vos", VOSerializer),
    Kind("sites", SiteSerializer, children=_OF_A_SITE, reason_to_keep=_data_of),
    Kind("federations", FederationSerializer, children=_OF_A_FEDERATION),
    Kind("brokers", BrokerSerializer, ("host",), may_repeat=True),
    Kind(
        "cloud_groups",
        GroupSerializer,
        children=_OF_A_CLOUD_GROUP,
        separators=dict.fromkeys(
            (
                "htcondor_schedds",
                "submitters",
                "htcondor_other_submitters",
                "default_security_groups",
            ),
            ",",
        ),
        complete=_add_join_file,
    ),
    Kind(
        "schedules",
        ScheduleSerializer,
        ("task",),
        is_fixed=True,
        own_fields=lambda schedule: ["next_run_at"],
    ),
)


def _with_children(kinds: Iterable[Kind]) -> Iterator[Kind]:
    for kind in kinds:
        yield kind
        yield from _with_children(kind.children)


KIND_OF = {kind.model: kind for kind in _with_children(KINDS)}
