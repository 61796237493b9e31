"""What an edit does beyond its own rows, found out before it is stored."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from portal.core import previews


@dataclass(frozen=True)
class Consequence:
    """Some things that an edit changes, and one outcome that they share."""

    heading: str
    effects: dict[str, str]  # by the name of each thing; empty where the effect is not known
    outcome: str

    def __str__(self) -> str:
        alike = defaultdict(list)
        for name, effect in self.effects.items():
            alike[effect].append(name)
        parts = (
            ", ".join(names) + (effect and f" ({'each: ' * (len(names) > 1)}{effect})")
            for effect, names in alike.items()
        )
        return f"{self.heading}: {'; '.join(parts)}. {self.outcome}"


class Watch(ABC):
    """Make one before an edit. It has two further steps, as SQLite's writers must not wait long."""

    @abstractmethod
    def note_edit(self) -> bool:
        """Look again, quickly, within the edit's transaction. False if nothing can follow."""

    @abstractmethod
    def consequences(self) -> list[Consequence]:
        """Work out what follows. It may be slow, so undo the edit and end its transaction first."""

    def foresee(self, edit: Callable[[], object]) -> list[Consequence]:
        """Make the edit, undo it, and say what would follow from it."""
        with previews.undone():
            edit()
            self.note_edit()
        return self.consequences()


# An app enters here how to watch an edit of some rows of a model. The admin then asks first.
WATCHED: dict[type[Model], Callable[[Sequence[Any]], Watch]] = {}
