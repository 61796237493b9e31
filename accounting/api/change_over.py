from typing import Any

from rest_framework import serializers

from portal.core.models import Site
from portal.core.steps import State


class ChangeOverQuery(serializers.Serializer[Any]):
    site = serializers.PrimaryKeyRelatedField(queryset=Site.objects.all())


class RemarkSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    url = serializers.CharField(help_text="Of a page in the admin, or empty.")


class StepSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(
        help_text="logs, benchmarks, vos, comparison, first_month, broker or first_publication."
    )
    title = serializers.CharField()
    text = serializers.CharField()
    state = serializers.CharField(help_text=f"One of: {', '.join(State)}.")
    is_done = serializers.BooleanField()
    figure = serializers.CharField(help_text="What shows the state, for people to read.")
    faults = RemarkSerializer(many=True, help_text="Each keeps the step from being done.")
    notes = RemarkSerializer(many=True)
    action = serializers.CharField()
    url = serializers.CharField(help_text="Of the page in the admin where it is done.")
