"""A scheduler's cycle: read the plan, get what a launch takes, and report what was done."""

from typing import Any, cast

from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from cloudsched.api.rows import row_serializer
from cloudsched.domain.snapshot import MAX_FLAVOR_REFERENCE, MAX_NUMBER, MAX_TEXT
from cloudsched.models import Cloud
from cloudsched.scheduling import launching, planning, reporting
from cloudsched.tasks import run_cycle
from cloudsched.views.domain.rows import Launch, PlanLine
from portal.core.api.routes import operation
from portal.core.api.tasks import STARTED
from portal.core.models import TaskRun, User, visible_to

MAX_REPORTED = 1000


def _name(max_length: int = MAX_TEXT, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=max_length, trim_whitespace=False, **options)


def _flavor() -> serializers.CharField:
    return _name(MAX_FLAVOR_REFERENCE, help_text="As cloud:name, or the name alone.")


def _optional_name(help_text: str) -> serializers.CharField:
    return _name(required=False, allow_null=True, allow_blank=True, help_text=help_text)


class TurnSerializer(serializers.Serializer[Any]):
    turn = serializers.IntegerField(
        required=False,
        help_text="The cycle's number, which decides who goes first. "
        "By default it goes up by one every 10 seconds.",
    )


class PlanView(APIView):
    permission = "cloudsched.view_cloud"

    @operation(query=TurnSerializer, reply=row_serializer(PlanLine)(many=True))
    def get(self, turn: int | None = None) -> list[PlanLine]:
        """What one cycle would boot and retire, and why. It comes whole, and changes nothing."""
        return planning.plan_lines(cast(User, self.request.user), turn=turn)


class CycleView(APIView):
    permission = "cloudsched.run_poll"

    @operation(reply=STARTED)
    def post(self) -> TaskRun:
        """Have a worker carry out one cycle now, for the groups that are scheduled."""
        return run_cycle.request()


class OnCloudSerializer(serializers.Serializer[Any]):
    """Finds the `cloud` that a line of the plan names. A null counts as a key that is absent."""

    group_name = _name()
    cloud_name = _name()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        group, name = attrs.pop("group_name"), attrs.pop("cloud_name")
        clouds = visible_to(self.context["request"].user, Cloud.objects.select_related("group"))
        if not (cloud := clouds.filter(group__name=group, name=name).first()):
            raise serializers.ValidationError({"cloud_name": f"There is no cloud {group}/{name}."})
        return {"cloud": cloud} | {key: value for key, value in attrs.items() if value is not None}


class FlavorToLaunchSerializer(OnCloudSerializer):
    flavor = _flavor()


class LaunchView(APIView):
    permission = "cloudsched.launch_vm"

    @operation(body=FlavorToLaunchSerializer, reply=row_serializer(Launch))
    def post(self, **wanted: Any) -> Response:
        """An available flavor's whole row, with the secrets and the metadata files' contents.

        A boot line of the plan can be sent as it is. Nothing is started. The call is recorded.
        """
        return Response(launching.launch_details(**wanted), headers={"Cache-Control": "no-store"})


class BootedSerializer(OnCloudSerializer):
    vmid = _name(help_text="The ID that the cloud gave it.")
    flavor = _flavor()
    hostname = _optional_name("Its name on the cloud: group--cloud--hostid--...")
    target_alias = _optional_name("From the plan's line.")
    keep_alive = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=MAX_NUMBER,
        help_text="In seconds, from the plan's line.",
    )


class RetiredSerializer(OnCloudSerializer):
    vmid = _name()
    updater = _optional_name("Who marked it. By default, the user who reports it.")


class SchedulerReportSerializer(serializers.Serializer[Any]):
    booted = serializers.ListField(child=BootedSerializer(), default=list, max_length=MAX_REPORTED)
    retired = serializers.ListField(
        child=RetiredSerializer(), default=list, max_length=MAX_REPORTED
    )


class ReceiptSerializer(serializers.Serializer[Any]):
    booted = serializers.IntegerField(help_text="VMs that had not been reported before.")
    retired = serializers.IntegerField(help_text="VMs that had not been marked before.")
    ignored = serializers.ListField(
        child=serializers.CharField(), help_text="Why a VM was not marked: gone, manual or foreign."
    )


class ReportView(APIView):
    permission = "cloudsched.change_vm"

    @operation(body=SchedulerReportSerializer, reply=ReceiptSerializer)
    def post(self, booted: list[Any], retired: list[Any]) -> object:
        """Say which VMs were booted and which marked to retire. Sending it again is harmless."""
        user = str(self.request.user)
        return reporting.report(
            [reporting.Booted(**vm) for vm in booted],
            [
                reporting.Retired(vm["cloud"], vm["vmid"], vm.get("updater") or user)
                for vm in retired
            ],
        )
