"""Everywhere that a site keeps one name, and putting a pseudonym there."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, Q, QuerySet

from accounting.apel.names import folded, names_in_ledger
from accounting.corrections import copies
from accounting.domain.message_formats import FORMATS, Kind
from accounting.domain.pseudonyms import Alias, ErasedNames, as_in_json, common_name
from accounting.models import (
    CeRecord,
    Forgetting,
    FrozenNames,
    Job,
    MappingRule,
    Month,
    Publication,
    RejectedRecord,
    Summary,
    jobs_between,
)
from portal.core.models import Change, Site, TaskRun

Edits = dict[int, dict[str, Any]]  # by a row's id, the fields that change


class Traces:
    """What it finds is kept, so make a new one under the locks that are needed to `hide` it."""

    def __init__(self, site: Site, alias: Alias) -> None:
        self.site, self.alias, self._names = site, alias, ErasedNames([alias])

    @property
    def jobs(self) -> QuerySet[Job]:
        theirs = Q(account__in=list(self._accounts)) | Q(identity__in=list(self._identities))
        return Job.objects.filter(theirs, site=self.site)

    @property
    def ce_records(self) -> QuerySet[CeRecord]:
        return CeRecord.objects.filter(identity__in=list(self._identities), site=self.site)

    @property
    def summaries(self) -> QuerySet[Summary]:
        """With those of frozen months, which have a pseudonym already."""
        frozen = Q(global_user_name=self.alias.pseudonym, month__frozen=True)
        theirs = Q(global_user_name__in=self._in_summaries) | frozen
        return Summary.objects.filter(theirs, month__site=self.site)

    @cached_property
    def sent(self) -> list[Publication]:
        """The latest publication of each month that has gone to APEL with the name."""
        latest = Publication.objects.latest_of(Month.objects.filter(site=self.site))
        ids = list(latest.order_by("month__month").values_list("pk", flat=True))
        one_by_one = (latest.get(pk=pk) for pk in ids)  # as a ledger may be large
        return list(filter(self._went_with, one_by_one))

    @cached_property
    def texts(self) -> dict[type[Model], Edits]:
        """The rules, rejected records, change-log entries and task runs that hold the name."""
        scope, name = self.site.get_scope(), self.alias.name
        changes, runs = Change.objects.filter(scope=scope), TaskRun.objects.filter(scope=scope)
        if not common_name(name):  # a plain word, which may also be that for a VO or a queue
            changes = changes.filter(content_type=ContentType.objects.get_for_model(MappingRule))
        return {
            MappingRule: self._edits(self.site.mapping_rules.all(), "pattern"),
            RejectedRecord: self._rejected_records(),
            Change: self._edits(changes, "changes", "object_repr"),
            TaskRun: self._edits(runs, "result", "log"),
        }

    @cached_property
    def saved_copies(self) -> list[Forgetting]:
        saved = (each for each in self.site.forgettings.all() if each.copy and each.copy.exists())
        return [each for each in saved if any(map(self._hide_in, copies.parts_of(each.copy_path)))]

    def hide_in_jobs_and_summaries(self) -> None:
        """No month is marked as changed, since what APEL gets of it is not."""
        for rows, edits in (
            (self.site.accounts, self._accounts),
            (self.site.identities, self._identities),
        ):
            for pk, fields in edits.items():
                rows.filter(pk=pk).update(**fields)
        summaries = Summary.objects.filter(month__site=self.site)
        for name, pseudonym in self._in_summaries.items():
            summaries.filter(global_user_name=name).update(global_user_name=pseudonym)
        for frozen in FrozenNames.objects.filter(month__site=self.site).iterator(1):
            others = {k: n for k, n in frozen.by_pseudonym.items() if k not in self._in_summaries}
            if others != frozen.by_pseudonym:
                FrozenNames.objects.filter(pk=frozen.pk).update(by_pseudonym=others)

    def hide_in_texts(self) -> None:
        for model, edits in self.texts.items():
            for pk, fields in edits.items():
                model._default_manager.filter(pk=pk).update(**fields)

    def hide_in_saved_copies(self) -> None:
        for forgetting in self.saved_copies:
            path = forgetting.copy_path
            copies.rewrite(path, forgetting.format, self._hidden(copies.parts_of(path)))
            Forgetting.objects.filter(pk=forgetting.pk).update(copy_bytes=path.stat().st_size)

    @cached_property
    def _accounts(self) -> Edits:
        rows = self.site.accounts.filter(user__startswith=self.alias.name)
        return self._changed(rows.values("pk", "user", "charged_group"))

    @cached_property
    def _identities(self) -> Edits:
        name = self.alias.name
        rows = self.site.identities.filter(Q(dn__startswith=name) | Q(local_user=name))
        return self._changed(rows.values("pk", "dn", "local_user"))

    @cached_property
    def _in_summaries(self) -> dict[str, str]:
        """What summaries have for the person, and what takes its place."""
        rows = Summary.objects.filter(
            month__site=self.site, global_user_name__startswith=self.alias.name
        )
        names = {name: name for name in rows.values_list("global_user_name", flat=True).distinct()}
        for frozen in FrozenNames.objects.filter(month__site=self.site).iterator(1):
            names |= frozen.by_pseudonym
        hide = self._names.hide
        return {stored: hide(name) for stored, name in names.items() if hide(name) != name}

    def _went_with(self, last: Publication) -> bool:
        name = folded(self.alias.name)
        if any(each == name or each.startswith(f"{name}/cn=") for each in names_in_ledger(last)):
            return True
        # A job record also names the local user, who is in no key of the ledger.
        of_month = jobs_between(self.site, *last.month.span)
        return FORMATS[last.message_format].kind is Kind.JOBS and (self.jobs & of_month).exists()

    def _rejected_records(self) -> Edits:
        hint = common_name(self.alias.name) or self.alias.name
        rows = RejectedRecord.objects.filter(
            Q(text__contains=hint) | Q(text__contains=as_in_json(hint)),
            file__source__site=self.site,
        )
        found: Edits = {}
        for pk, *stored in rows.values_list("pk", "text", "reason").iterator(100):
            text, reason = self._names.hide_in_rejection(*stored)
            if [text, reason] != stored:
                found[pk] = {"text": text, "reason": reason}
        return found

    def _changed(self, rows: QuerySet[Any, Any]) -> Edits:
        return {row["pk"]: fields for row in rows if (fields := self._names.hide_fields(row))}

    def _edits(self, rows: QuerySet[Any], *fields: str) -> Edits:
        found = {}
        for row in rows.values("pk", *fields).iterator(100):
            if (hidden := self._hide_in_json(row)) != row:
                found[hidden.pop("pk")] = hidden
        return found

    def _hide_in_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._hide_in_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._hide_in_json, value))
        return self._names.hide_in_text(value) if isinstance(value, str) else value

    def _hide_in(self, part: copies.Part) -> bool:
        """Change a part's accounts and identities, and tell whether any had the name."""
        rows = [*part.accounts.values(), *part.identities.values()]
        edits = list(map(self._names.hide_fields, rows))
        for row, fields in zip(rows, edits, strict=True):
            row.update(fields)
        return any(edits)

    def _hidden(self, parts: Iterator[copies.Part]) -> Iterator[copies.Part]:
        for part in parts:
            self._hide_in(part)
            yield part
