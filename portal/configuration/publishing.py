"""What applying a file does to the sites' publishing. These warnings come before all others."""

from accounting.apel.foresight import SentMonths
from accounting.corrections.move_plans import sent_months_of_move
from accounting.models import LogSource, PublishingSettings
from portal.core.models import Site, visible_to_actor


class PublishingWatch:
    """Its steps are those of a `Watch`."""

    def __init__(self) -> None:
        sites = visible_to_actor(Site.objects.all())
        self._sent = SentMonths(sites)
        self._publishing = PublishingSettings.objects.filter(site__in=sites).exclude(
            first_month=None
        )
        self._sources = LogSource.objects.filter(site__in=sites).select_related("site")
        self._published_before = list(self._publishing.select_related("site"))
        self._places_before = {each.pk: _place(each) for each in self._sources.all()}
        self._stopped: list[PublishingSettings] = []
        self._moving: list[LogSource] = []

    def note_edit(self) -> bool:
        # A site that the file removes needs no warning.
        without = set(Site.objects.exclude(publishing_settings__in=self._publishing))
        self._stopped = [each for each in self._published_before if each.site in without]
        self._moving = [
            source
            for source in self._sources.filter(pk__in=self._places_before)
            if _place(source) != self._places_before[source.pk]
        ]
        return self._sent.note_edit() or bool(self._stopped or self._moving)

    def warnings(self) -> list[str]:
        moves = (said for each in self._moving for said in sent_months_of_move(each, [each.site]))
        stops = (
            f"{each.site} loses its first month, so nothing more of it is published. To go on, put "
            f"first_month: {each.first_month:%Y-%m} in its publishing_settings."
            for each in self._stopped
        )
        return [*map(str, self._sent.consequences()), *dict.fromkeys(moves), *stops]


def _place(source: LogSource) -> tuple[str, str]:
    return source.time_zone, source.cluster
