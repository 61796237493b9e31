"""Groups, with their aliases, metadata files and job rows."""

from typing import Any

from rest_framework import serializers

from cloudsched.api.polls import PolledViewSet
from cloudsched.api.rows import row_serializer
from cloudsched.domain.snapshot import JOB_KEYS, Job
from cloudsched.models import Alias, Group, JobRow, MetadataFile
from cloudsched.scheduling import orders, planning, restoring
from cloudsched.views.domain.rows import Explanation
from portal.core.api.base import EditableViewSet, PortalSerializer, ReadOnlyViewSet
from portal.core.api.routes import get, post


class GroupSerializer(PortalSerializer[Group]):
    class Meta:
        model = Group
        ref_name = "CloudGroup"
        fields = [
            "id",
            "default_flavor",
            "default_image",
            "default_keep_alive",
            "default_keyname",
            "default_network",
            "default_security_groups",
            "name",
            "is_polled",
            "is_scheduled",
            "restored_at",
            "htcondor_fqdn",
            "htcondor_container_hostname",
            "htcondor_token",
            "htcondor_schedds",
            "submitters",
            "htcondor_other_submitters",
            "worker_token",
            "worker_cert",
            "worker_key",
        ]


class QuestionSerializer(serializers.ModelSerializer[JobRow]):
    class Meta:
        model = JobRow
        fields = planning.QUESTION_KEYS


class VmAtStakeSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    vmid = serializers.CharField()
    name = serializers.CharField()


class ResumptionSerializer(serializers.Serializer[Any]):
    at_once = VmAtStakeSerializer(many=True, help_text="Drained or deleted by the next cycles.")
    later = VmAtStakeSerializer(many=True, help_text="Deleted whenever they time out.")
    strays = VmAtStakeSerializer(many=True, help_text="With the portal's names, but not adopted.")
    unread = serializers.ListField(
        child=serializers.CharField(), help_text="What has had no good poll since the restore."
    )


class GroupViewSet(PolledViewSet[Group]):
    serializer_class = GroupSerializer
    filterset_fields = ["name", "htcondor_fqdn", "is_polled"]
    search_fields = ["name", "htcondor_fqdn"]

    def perform_create(self, serializer: Any) -> None:
        serializer.save().add_join_file()

    @post(detail=False, permission="cloudsched.change_group", reply=GroupSerializer(many=True))
    def stop_all(self) -> list[Group]:
        """Switch off every scheduled group, and list them. Their VMs run on."""
        return orders.stop_all()

    @get(permission="cloudsched.view_vm", reply=ResumptionSerializer)
    def resumption(self, group: Group) -> restoring.Prospects:
        """What resuming after a restore would do to the group's VMs."""
        return restoring.prospects(group)

    @post(permission="cloudsched.change_group")
    def resume(self, group: Group) -> Group:
        """End the pause after a restore. First take over the VMs that must stay."""
        restoring.resume(group)
        return group

    @get(query=QuestionSerializer, reply=row_serializer(Explanation)(many=True))
    def why(self, group: Group, **question: Any) -> list[Explanation]:
        """Why no VM is starting for a job of this size: each of the group's clouds answers."""
        return planning.why_waiting(group, Job(**question))


class AliasSerializer(PortalSerializer[Alias]):
    class Meta:
        model = Alias
        fields = ["id", "group", "name", "clouds"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        result: dict[str, Any] = {"clouds": []}
        if isinstance(self.instance, Alias):
            result = {"group": self.instance.group, "clouds": self.instance.clouds.all()}
        result |= attrs
        Alias.check_clouds(result["group"], result["clouds"])
        return super().validate(attrs)


class AliasViewSet(EditableViewSet[Alias]):
    queryset = Alias.objects.prefetch_related("clouds")
    serializer_class = AliasSerializer
    filterset_fields = ["group", "group__name", "name", "clouds"]
    search_fields = ["name"]


class MetadataFileSerializer(PortalSerializer[MetadataFile]):
    class Meta:
        model = MetadataFile
        fields = ["id", "group", "cloud", "name", "enabled", "priority", "mime_type", "content"]
        extra_kwargs = {"content": {"trim_whitespace": False}}
        validators: list[Any] = []  # DRF's own would require `cloud`; `full_clean` has the rules


class MetadataFileViewSet(EditableViewSet[MetadataFile]):
    serializer_class = MetadataFileSerializer
    filterset_fields = ["group", "group__name", "cloud", "name", "enabled"]
    search_fields = ["name"]


class JobRowSerializer(PortalSerializer[JobRow]):
    class Meta:
        model = JobRow
        fields = ["id", "count", "state", "queued", *JOB_KEYS, "group"]


class JobRowViewSet(ReadOnlyViewSet[JobRow]):
    serializer_class = JobRowSerializer
    filterset_fields = ["group", "group__name", "state", "target_alias", "user"]
    search_fields = ["user", "target_alias", "instance_type", "image"]
    personal_fields = ["user"]
