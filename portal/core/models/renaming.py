from typing import Any, Self

from django.db import models

MAX_FORMER_NAMES = 20


class Renamable(models.Model):
    """A row whose name is part of a public address, which must outlast a renaming."""

    name: Any
    former_names = models.JSONField(
        default=list, editable=False, help_text="Their CRR addresses lead to the present one."
    )

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if stored := self.pk and type(self)._default_manager.filter(pk=self.pk).first():
            names = dict.fromkeys([*stored.former_names, stored.name])
            self.former_names = [name for name in names if name != self.name][-MAX_FORMER_NAMES:]
        super().save(*args, **kwargs)

    @classmethod
    def once_named(cls, name: str) -> Self | None:
        """Give the row that has this name, in any letter case, or else one that had it."""
        rows: models.QuerySet[Any] = cls._default_manager.all()
        if row := rows.filter(name__iexact=name).first():
            return row
        renamed = rows.exclude(former_names=[])
        return next((r for r in renamed if name.lower() in map(str.lower, r.former_names)), None)
