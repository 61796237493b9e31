"""Downloading the collected sites' CRR files and usage. A fault of one touches no other."""

import multiprocessing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool

from crr.services import sources
from portal.core.errors import Refusal
from portal.federations.models import CollectedUsage
from portal.federations.models.collected import collected_parts
from portal.federations.models.members import CollectedSiteQuerySet
from portal.federations.services.answers import Question, store_fault, store_reply

AT_ONCE = 32

Answer = tuple[Question, sources.Reply | Refusal]


@dataclass
class Outcome:
    collected: int = 0
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"Downloads: {self.collected} good, {len(self.faults)} failed."


def collect(sites: CollectedSiteQuerySet) -> Outcome:
    """Each answer is stored as it arrives."""
    questions = [
        Question(site, part) for site in sites.with_parts() for part in collected_parts(site)
    ]
    questions.sort(key=lambda question: bool(question.part.error))  # those that may hang go last
    outcome = Outcome()
    for question, answer in _answers(questions):
        try:
            if isinstance(answer, Refusal):
                raise answer
            store_reply(question, answer)
            outcome.collected += 1
        except Refusal as refusal:
            error = store_fault(question, refusal)
            outcome.faults.append(f"{question.site}: {question.part.title}: {error}")
    return outcome


def _answers(questions: Sequence[Question]) -> Iterator[Answer]:
    waiting = set(questions)
    # Unlike an executor's, this pool's threads can be left behind. One may be stuck for good on a
    # server that sends its headers a byte at a time.
    with ThreadPool(min(AT_ONCE, len(questions)) or 1) as pool:
        results = pool.imap_unordered(_ask, questions)
        try:
            while waiting:
                question, answer = results.next(timeout=2 * sources.MAX_SECONDS)
                waiting.remove(question)
                yield question, answer
        except multiprocessing.TimeoutError:
            yield from ((question, sources.too_slow(question.url)) for question in waiting)


def _ask(question: Question) -> Answer:
    """This runs in a thread, so it leaves the database alone."""
    part = question.part
    validators = (part.etag, part.last_modified) if part.question == str(question) else ("", "")
    try:
        token = question.site.token.reveal() if isinstance(part, CollectedUsage) else ""
        return question, sources.fetch(question.url, *validators, token)
    except Refusal as refusal:
        return question, refusal
