from datetime import date
from typing import Any, cast

from django_filters import rest_framework as filters
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from accounting.apel.config_import import IMPORT_PERMISSIONS, import_apel_config
from accounting.apel.domain.config import ConfigFile
from accounting.apel.domain.group_map import read_group_map
from accounting.api.change_over import ChangeOverQuery, StepSerializer
from accounting.api.months import MonthStartFilter
from accounting.api.retiring import RETIRE_REPLIES, RetireOptions
from accounting.changeover.retiring import RETIRE_PERMISSIONS, plan_retirement
from accounting.changeover.steps import change_over
from accounting.models import (
    Broker,
    OutboxMessage,
    Publication,
    PublishingSettings,
    SubmitHostSettings,
)
from accounting.models.publishing import PUBLISH_MONTH
from accounting.tasks.publishing import send
from accounting.tasks.retiring import request_retirement
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import get, post
from portal.core.api.tasks import STARTED, started
from portal.core.models import Site, TaskRun, User

MONTH_FORMATS = ["iso-8601", "%Y-%m"]


class PublishingSettingsSerializer(PortalSerializer[PublishingSettings]):
    class Meta:
        model = PublishingSettings
        fields = [
            "id",
            "site",
            "enabled",
            "first_month",
            "close_after_days",
            "message_format",
            "send_local_jobs",
            "grace_hours",
            "include_vos",
            "exclude_vos",
            "withhold_dns",
        ]
        extra_kwargs = {"first_month": {"input_formats": MONTH_FORMATS}}


class ApelFilesSerializer(serializers.Serializer[Any]):
    client = serializers.FileField(help_text="APEL's client.cfg.")
    parser = serializers.FileField(help_text="APEL's parser.cfg.")
    group_map = serializers.FileField(
        required=False,
        allow_empty_file=True,
        help_text="HTCondor-CE's apel_acct_group.map, which becomes mapping rules.",
    )
    first_month = serializers.DateField(
        required=False, input_formats=MONTH_FORMATS, help_text="YYYY-MM. By default, next month."
    )


class ApelImportSerializer(serializers.Serializer[Any]):
    settings = PublishingSettingsSerializer()
    done = serializers.ListField(child=serializers.CharField(), help_text="What was set up.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What is left to do.")


class PublishingSettingsViewSet(EditableViewSet[PublishingSettings]):
    serializer_class = PublishingSettingsSerializer
    filterset_fields = ["site", "enabled", "message_format"]

    @post(
        detail=False,
        url_path="import",
        also_needs=IMPORT_PERMISSIONS,
        parser_classes=[MultiPartParser],
        body=ApelFilesSerializer,
        reply=ApelImportSerializer,
    )
    def import_files(
        self, client: Any, parser: Any, first_month: date | None = None, group_map: Any = None
    ) -> object:
        """Set a site up from APEL's client.cfg and parser.cfg. The files are not kept."""
        files = ConfigFile(client.name, client), ConfigFile(parser.name, parser)
        rules = read_group_map(group_map.name, group_map) if group_map else None
        return import_apel_config(*files, first_month, rules)

    @get(detail=False, query=ChangeOverQuery, reply=StepSerializer(many=True))
    def change_over(self, site: Site) -> object:
        """How far a site has come, from reading its logs to its first publication."""
        return change_over(site, cast(User, self.request.user))


class SubmitHostSettingsSerializer(PortalSerializer[SubmitHostSettings]):
    class Meta:
        model = SubmitHostSettings
        fields = ["id", "site", "submit_host", "first_month", "last_month", "held_back"]
        extra_kwargs = {
            name: {"input_formats": MONTH_FORMATS} for name in ("first_month", "last_month")
        }


class SubmitHostSettingsViewSet(EditableViewSet[SubmitHostSettings]):
    serializer_class = SubmitHostSettingsSerializer
    filterset_fields = ["site", "submit_host", "held_back"]

    @post(detail=False, also_needs=RETIRE_PERMISSIONS, body=RetireOptions, reply=RETIRE_REPLIES)
    def retire(self, dry_run: bool, **asked: Any) -> object:
        """Give a CE its last month and, after a last run, switch off the sources of it alone."""
        return plan_retirement(**asked) if dry_run else started(request_retirement(**asked))


class BrokerSerializer(PortalSerializer[Broker]):
    certificate_expires_at = serializers.DateTimeField(read_only=True)

    class Meta:
        model = Broker
        fields = [
            "id",
            "host",
            "enabled",
            "port",
            "login_port",
            "project",
            "topic",
            "certificate",
            "certificate_expires_at",
            "private_key",
            "token",
            "ca_certificates",
        ]


class BrokerViewSet(EditableViewSet[Broker]):
    serializer_class = BrokerSerializer
    filterset_fields = ["host", "enabled"]

    @post(permission=PUBLISH_MONTH, reply=STARTED)
    def send(self, broker: Broker) -> TaskRun:
        """Send what waits in the outbox to the enabled broker now."""
        return send.request()


class PublicationSerializer(PortalSerializer[Publication]):
    site = serializers.IntegerField(source="month.site_id")
    month = serializers.CharField(source="month.label", help_text="YYYY-MM, in UTC.")

    class Meta:
        model = Publication
        fields = [
            "id",
            "site",
            "month",
            "message_format",
            "published_at",
            "complete",
            "resend",
            "jobs",
            "totals",
            "days",
        ]


class PublicationFilters(filters.FilterSet):
    site = filters.ModelChoiceFilter("month__site", queryset=Site.objects.all())
    month = MonthStartFilter("month__month")

    class Meta:
        model = Publication
        fields = ["message_format", "complete"]


class PublicationViewSet(ReadOnlyViewSet[Publication]):
    queryset = Publication.objects.select_related("month")
    serializer_class = PublicationSerializer
    filterset_class = PublicationFilters


class OutboxMessageSerializer(PortalSerializer[OutboxMessage]):
    class Meta:
        model = OutboxMessage
        fields = [
            "id",
            "publication",
            "name",
            "kind",
            "records",
            "sent_at",
            "broker_id",
            "error",
            "outage",
        ]


class OutboxMessageFilters(filters.FilterSet):
    site = filters.ModelChoiceFilter("publication__month__site", queryset=Site.objects.all())
    waiting = filters.BooleanFilter("sent_at", "isnull")

    class Meta:
        model = OutboxMessage
        fields = ["publication", "kind", "name"]


class OutboxMessageViewSet(ReadOnlyViewSet[OutboxMessage]):
    serializer_class = OutboxMessageSerializer
    filterset_class = OutboxMessageFilters
