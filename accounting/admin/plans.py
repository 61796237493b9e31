"""What the pages that confirm a correction share."""

from portal.core.admin.previews import PreviewPage


class CorrectionPage(PreviewPage):
    is_destructive = True


class SentencesPage(CorrectionPage):
    """Its preview is a list of sentences."""

    preview_template = "accounting/corrections/sentences.html"
