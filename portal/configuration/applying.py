"""Making what is stored match a configuration file, wholly or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Model, ProtectedError, RestrictedError

from cloudsched.models.metadata_checks import checked_together
from cloudsched.scheduling.foresight import Retirements
from portal.configuration.document import MAX_BYTES
from portal.configuration.entries import MAX_FAULTS_SHOWN, Entry, EntryReader, place_of
from portal.configuration.kind import Kind
from portal.configuration.kinds import KIND_OF, KINDS
from portal.configuration.publishing import PublishingWatch
from portal.configuration.report import Difference, Report
from portal.configuration.storing import Item, stored_key
from portal.core.cascades import going_with
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.previews import confirm
from portal.core.yaml_guard import read_yaml


def apply_configuration(
    name: str,
    data: bytes,
    *,
    dry_run: bool = False,
    prune: bool = False,
    folder: Path | None = None,
    shown: str | None = None,
) -> Report:
    """Apply the file `name` as the acting user.

    Only a file with a `folder`, which its relative paths start from, may use {env:} and {file:}.
    With `shown`, the fingerprint of a dry run's report, any other outcome is a `Conflict`.
    """
    try:
        root = EntryReader(folder).read(read_yaml(data, MAX_BYTES), KINDS)
        with exclusive("configuration"):
            watch, retirements = PublishingWatch(), Retirements()
            with transaction.atomic():
                report = _apply(root, prune)
                # What follows is worked out with no transaction open, and before anything changes.
                is_trial = any([watch.note_edit(), retirements.note_edit(), dry_run])
                if is_trial:
                    transaction.set_rollback(True)
                else:
                    confirm(shown, report)
            report.warnings[:0] = foreseen = watch.warnings() + retirements.warnings()
            if is_trial and not dry_run:
                with transaction.atomic():
                    report = _apply(root, prune)
                    report.warnings[:0] = foreseen
                    confirm(shown, report)
    except Refusal as refusal:
        faults = [f"{name}: {fault}" for fault in refusal.faults]
        if (more := len(faults) - MAX_FAULTS_SHOWN) > 0:
            faults[MAX_FAULTS_SHOWN:] = [f"{name}: And {more} more."]
        raise type(refusal)(*faults) from None
    return report


def _apply(root: Entry, prune: bool) -> Report:
    with checked_together():
        return _Application(prune).run(root)


def _name_of(row: Model) -> str:
    """Such as `pledges[atlas, 2026]`, or `shippers[ce01]` for what the file does not hold."""
    if (kind := KIND_OF.get(type(row))) and not kind.may_be_a_name:
        return place_of(kind, stored_key(kind, row, as_written=True), "")
    return f"{str(row._meta.verbose_name_plural).replace(' ', '_')}[{row}]"


class _Application:
    def __init__(self, prune: bool) -> None:
        self.prune = prune
        self.report = Report()
        self.faults: list[str] = []
        self.failed: list[tuple[Item, Refusal]] = []
        self.unlisted: list[tuple[Kind, Model, str]] = []
        self.named: set[Model] = set()
        self.gone: set[Model] = set()  # with a row that was removed

    def run(self, root: Entry) -> Report:
        """Store every object, and try one that fails again for as long as others succeed.

        It may name one that comes later, or take a role, such as the default site's, that another
        is about to give up.
        """
        self._visit_children(root, ())
        while True:
            self._remove_unlisted()
            waiting, self.failed = self.failed, []
            stored = [self._store(item) for item, _ in waiting]
            if not any(stored):
                break
        self.faults += [fault for _, refusal in self.failed for fault in refusal.faults]
        if self.faults:
            raise Refusal(*self.faults)
        return self.report

    def _visit_children(self, entry: Entry, owners: tuple[Model, ...]) -> None:
        for kind, children in entry.children.items():
            if permission := kind.missing_permission("view"):
                self.faults.append(entry.fault(f"You need the permission {permission}.", kind.name))
            else:
                self._visit_list(kind, children, owners, entry.place)

    def _visit_list(
        self, kind: Kind, entries: Sequence[Entry], owners: tuple[Model, ...], place: str
    ) -> None:
        rows = kind.rows(owners[-1] if owners else None)
        unmatched: dict[Any, list[Model]] = defaultdict(list)
        for row in rows:
            unmatched[stored_key(kind, row)].append(row)
        seen: dict[Any, Entry] = {}
        matched = set()
        for entry in entries:
            item = Item(kind, entry, owners, self.named, self.report)
            try:
                key = item.key()
            except Refusal as refusal:
                self.faults += refusal.faults
                continue
            if (first := seen.setdefault(key, entry)) is not entry and not kind.may_repeat:
                same = ", ".join(kind.key)
                self.faults.append(entry.fault(f"Line {first.line} has the same {same}."))
                continue
            item.row = unmatched[key].pop(0) if unmatched[key] else None
            self._store(item)
            matched.add(item.row)
        if self.prune and not kind.is_fixed:
            self.unlisted += [
                (kind, row, place_of(kind, stored_key(kind, row, as_written=True), place))
                for row in rows.exclude(kind.own_rows)
                if row not in matched
            ]

    def _store(self, item: Item) -> bool:
        is_new = item.row is None
        try:
            row = item.store()
        except Refusal as refusal:
            if item.row:  # a refused save leaves its values on the row, where they look stored
                item.row.refresh_from_db()
            self.failed.append((item, refusal))
            return False
        self._visit_children(item.entry, (*item.owners, row))
        listed = [kind.name for kind in item.entry.children]
        if added := is_new and item.kind.complete(row, listed):
            self.report.changes.append(Difference("added", f"{item.entry.place}.{added}"))
        return True

    def _remove_unlisted(self) -> None:
        while self.unlisted:  # the last first, since it may depend on an earlier one
            kind, row, place = self.unlisted.pop()
            if row in self.gone:
                continue
            if permission := kind.missing_permission("delete"):
                self.faults.append(f"{place}: To remove it, you need the permission {permission}.")
            elif reason := self._remove(kind, row, place):
                self.report.warnings.append(f"{place} is not in its list, but stays: {reason}.")

    def _remove(self, kind: Kind, row: Model, place: str) -> str:
        """Delete the row with all that needs it, or return why it must stay."""
        if row in self.named:
            return "another object of the file names it"
        if reason := kind.reason_to_keep(row):
            return reason
        going = {each: f"{place}.{_name_of(each)}" for each in going_with([row])}
        try:
            with transaction.atomic():
                row.delete()
        except (ProtectedError, RestrictedError) as error:
            kinds = sorted({str(each._meta.verbose_name_plural) for each in error.args[1]})
            return f"it has {', '.join(kinds)}"
        except Refusal as refusal:
            return str(refusal).rstrip(".")
        self.report.changes += [Difference("removed", name) for name in (place, *going.values())]
        self.gone.update(going)
        return ""
