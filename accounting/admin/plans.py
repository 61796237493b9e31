"""What the pages that confirm a correction share."""

from portal.core.admin import PreviewPage


class SentencesPage(PreviewPage):
    """Its preview is a list of sentences."""

    is_destructive = True
    preview_template = "accounting/corrections/sentences.html"


class PlanPage(SentencesPage):
    """Its preview is a `Forecast`."""

    preview_template = "accounting/corrections/plan.html"
