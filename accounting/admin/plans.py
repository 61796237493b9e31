"""What the pages that confirm a correction share."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from portal.core.admin.previews import PreviewPage


class CorrectionPage(PreviewPage):
    is_destructive = True

    def hold(self, form: Any) -> AbstractContextManager[Any]:
        """Counting jobs takes too long for a transaction, and each correction locks for itself."""
        return nullcontext()


class SentencesPage(CorrectionPage):
    """Its preview is a list of sentences."""

    preview_template = "accounting/corrections/sentences.html"
