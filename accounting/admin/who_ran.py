"""The form above the list of jobs, which finds who ran where and when."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounting import who_ran
from accounting.models import Job
from accounting.time_field import SecondField
from portal.core.admin import StyledForm
from portal.core.errors import Refusal
from portal.core.models import Site, visible_to
from portal.core.personal_data import withheld_names


def _text(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=255)


class WhoRanForm(StyledForm):
    node = _text("On the node")
    running_from = SecondField(who_ran.first_second)
    running_until = SecondField(who_ran.last_second)
    user = _text("User")
    dn = _text("Part of a DN")
    vo = _text("VO")

    def clean(self) -> None:
        try:
            who_ran.check_period(self.cleaned_data)
        except Refusal as refusal:
            self.add_error("running_until", str(refusal))


class WhoRanFilter(admin.ListFilter):
    """Its form is shown by the list's own template, and not among the other filters."""

    title = "who ran"
    template = "accounting/no_choices.html"

    def __init__(
        self, request: HttpRequest, params: dict[str, Any], model: Any, model_admin: Any
    ) -> None:
        super().__init__(request, params, model, model_admin)
        self.form, withheld = WhoRanForm(request.GET), withheld_names(request.user, model_admin)
        for name in who_ran.FILTERS:
            params.pop(name, None)
            if name in withheld:
                del self.form.fields[name]
        others = request.GET.items()
        self.other_parameters = [pair for pair in others if pair[0] not in (*who_ran.FILTERS, "p")]

    def has_output(self) -> bool:
        return True

    def choices(self, changelist: Any) -> Iterator[Any]:
        return iter(())

    def expected_parameters(self) -> list[str | None]:
        return list(who_ran.FILTERS)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        if not self.form.is_valid():
            return queryset.none()
        return who_ran.find_jobs(queryset, self.form.cleaned_data)

    def warnings(self) -> list[str]:
        sites = visible_to(self.request.user, Site.objects.all())
        if site_id := self.request.GET.get("site__id__exact"):
            sites = sites.filter(pk=site_id)
        return who_ran.blind_spots(sites, self.form.cleaned_data) if self.form.is_valid() else []
