"""Taking back messages that were written before the site said that they should not go."""

import logging
from contextlib import suppress

from accounting.apel.choices import figures_sent
from accounting.apel.history import take_back, why_irrevocable
from accounting.apel.standing import Standing
from accounting.models import Month
from portal.core.errors import Conflict

logger = logging.getLogger(__name__)


def take_back_unwanted(site_id: int) -> None:
    """Remove them from the outbox, where SSM would find them, unless some of their month's left."""
    waiting = Month.objects.filter(
        site=site_id, publications__messages__isnull=False, publications__messages__sent_at=None
    )
    for standing in Standing.of_all(waiting.distinct()):
        if _is_unwanted(standing) and not why_irrevocable(standing.month):
            with suppress(Conflict):  # one has just left
                logger.info("%s: took %d messages back.", standing.month, take_back(standing.month))


def _is_unwanted(standing: Standing) -> bool:
    choices, month = standing.choices, standing.month.month
    return (
        not choices.settings.first_month
        or choices.is_before_first_month(month)
        or any(choices.is_reported(month, figure.ce) for figure in figures_sent(standing.last))
    )
