"""Downloading the collected sites' CRR files and usage. A fault of one touches no other."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from portal.core.downloads import Reply, download
from portal.core.errors import Refusal
from portal.federations.models import CollectedUsage
from portal.federations.models.collected import collected_parts
from portal.federations.models.members import CollectedSiteQuerySet
from portal.federations.services.answers import Question, store_fault, store_reply

AT_ONCE = 32


@dataclass
class Outcome:
    collected: int = 0
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"Downloads: {self.collected} good, {len(self.faults)} failed."


def collect(sites: CollectedSiteQuerySet) -> Outcome:
    """Download the sites' CRR files and usage, and store each answer as it arrives."""
    followed = (site for site in sites.with_parts() if site.is_followed)
    questions = [Question(site, part) for site in followed for part in collected_parts(site)]
    questions.sort(key=lambda question: bool(question.part.error))  # those that may hang go last
    outcome = Outcome()
    with ThreadPoolExecutor(AT_ONCE) as pool:  # each download has its own deadline
        asked = {pool.submit(_ask, question): question for question in questions}
        for answer in as_completed(asked):
            question = asked.pop(answer)
            try:
                store_reply(question, answer.result())
                outcome.collected += 1
            except Refusal as refusal:
                error = store_fault(question, refusal)
                outcome.faults.append(f"{question.site}: {question.part.title}: {error}")
    return outcome


def _ask(question: Question) -> Reply:
    """Download one part. This runs in a thread, so it leaves the database alone."""
    part = question.part
    etag, modified = (part.etag, part.last_modified) if part.question == str(question) else ("", "")
    token = question.site.token.reveal() if isinstance(part, CollectedUsage) else ""
    return download(question.url, etag=etag, last_modified=modified, token=token)
