"""Puts a report together from stored matches, the reviewer's choices and the viewer's rights."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.report import GIVEN_TEXT, UGC, Layout, Passage, Similarity, measure, ugc_level
from milaan_engine.report.chapter_figures import (
    ChapterFigures,
    LongRun,
    chapter_figures,
    placed_runs,
)
from milaan_engine.report.groups import Grouping, group_matches
from milaan_engine.report.longest import longest_runs
from milaan_engine.results import LONE_SENTENCE, Span, Unchecked
from milaan_store.audit.recording import note_read
from milaan_store.checks.models import Check, CheckContent, StoredMatch, StoredPair
from milaan_store.checks.reports import Source, visible_sources
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.models import NEWSROOM, Collection
from milaan_store.corpus.pool import Pooled, pooled_sources
from milaan_store.jobs.models import Status
from milaan_store.reports.choices import Choices
from milaan_store.reports.models import Review
from milaan_store.users.models import User
from milaan_store.websearch.record import WebRecord


@dataclass
class Report:
    """`sources` holds only what may be shown: any other source is gone or out of reach."""

    check: Check
    content: CheckContent
    matches: Sequence[StoredMatch]
    choices: Choices
    sources: dict[int, Source]
    documents_searched: int
    # Each searched collection that the viewer may read, with how many documents it had.
    searched: list[tuple[str, int]]
    review: Review | None = None
    # Seen through a share link, which hides the names and unmatched words of `withheld`.
    is_shared: bool = False
    withheld: frozenset[int] = frozenset()
    # The UGC's levels are not for news stories.
    is_academic: bool = True
    # The sources in the pool that are not among `sources`.
    pooled: dict[int, Pooled] = field(default_factory=dict)

    @cached_property
    def layout(self) -> Layout:
        return self.content.layout()

    @cached_property
    def web(self) -> WebRecord | None:
        stored = self.content.web
        return WebRecord.from_json(stored) if stored and self.check.searches_web else None

    @cached_property
    def unchecked(self) -> list[Unchecked]:
        return self.content.unchecked

    @cached_property
    def result(self) -> Similarity:
        exclusions = self.choices.exclusions(self.matches)
        return measure(self.layout, self.matches, exclusions, self.unchecked)

    @cached_property
    def ugc(self) -> Similarity:
        """Under the preset's exclusions, less the sources and matches the reviewer excluded."""
        chosen = self.choices.exclusions(self.matches)
        exclusions = replace(
            UGC, sources=chosen.sources, matches=chosen.matches, peers=chosen.peers
        )
        return measure(self.layout, self.matches, exclusions, self.unchecked)

    @cached_property
    def grouping(self) -> Grouping:
        return group_matches(self.layout, self.result, self._is_borrowed)

    def _is_borrowed(self, passage: int, citation: Span) -> bool:
        """A citation that was copied with the text is the source's, and credits someone else."""
        linked = len(_touching(self.passage_links[passage], citation))
        return linked > 0 and 3 * linked > 2 * self.words_in(*citation)

    @cached_property
    def chapters(self) -> list[ChapterFigures]:
        ugc = self.ugc if self.is_academic and self.layout.chapters else None
        return chapter_figures(self.layout, self.result, ugc, self.page_at)

    @cached_property
    def longest_runs(self) -> list[LongRun]:
        reasons = enumerate(self.result.excluded)
        skipped = {at for at, reason in reasons if reason in ("source", "match", *GIVEN_TEXT)}
        runs = longest_runs(self.layout, self.matches, skipped)
        return placed_runs(self.layout, self.result, self.grouping, runs, self.page_at)

    @cached_property
    def shown(self) -> list[Passage]:
        """What can be opened: the passages, and then the lone sentences that do not count."""
        return self.result.passages + self.result.lone_sentences

    @cached_property
    def passage_links(self) -> list[list[Any]]:
        """For each of `shown`, its match's links that lie in it. One match may make thousands."""
        links = {at: sorted(self.matches[at].links) for at in {p.match for p in self.shown}}
        return [_touching(links[passage.match], passage) for passage in self.shown]

    def pairs_in(self, passage: Passage) -> list[StoredPair]:
        pairs = _touching(self.matches[passage.match].sentence_pairs or [], passage)
        return [StoredPair(*pair) for pair in pairs]

    def words_in(self, start: int, end: int) -> int:
        (words,) = self.layout.word_ranges([(start, end)])
        return int(words.stop - words.start)

    @cached_property
    def matches_by_source(self) -> Counter[int]:
        """How many matches of each source count."""
        reasons = zip(self.matches, self.result.excluded, strict=True)
        return Counter(match.source for match, reason in reasons if reason is None)

    @property
    def has_lone_sentences(self) -> bool:
        return any(match.excluded == LONE_SENTENCE for match in self.matches)

    @cached_property
    def withheld_numbers(self) -> dict[int, int]:
        """By rank, which tells nothing of who they are."""
        ranked = [share.source for share in self.result.sources] + sorted(self.withheld)
        withheld = [key for key in dict.fromkeys(ranked) if key in self.withheld]
        return {key: number for number, key in enumerate(withheld, 1)}

    @property
    def ugc_level(self) -> int | None:
        return ugc_level(self.ugc.similarity) if self.is_academic else None

    def against(self, source: int) -> "Report":
        """The same report as if this were the only source. Template text still counts for none."""
        matches = [m for m in self.matches if m.source == source or m.excluded in GIVEN_TEXT]
        return replace(self, matches=matches, choices=replace(self.choices, sources=[]))

    def page_at(self, offset: int) -> int | None:
        pages = self.content.pages
        page = next((page for page in pages if offset < page["end"]), None)
        # An office file's only pages are its pictures, which follow its text.
        return page["number"] if page and offset >= pages[0]["start"] else None


def _touching(spans: list[Any], passage: Passage | Span) -> list[Any]:
    """Of links or pairs in the order of the text, which begin with their start and end."""
    first = bisect_right(spans, passage.start, key=itemgetter(1))
    return spans[first : bisect_left(spans, passage.end, key=itemgetter(0))]


def is_academic(session: Session, check: Check) -> bool:
    return (
        not check.collection_id or session.get_one(Collection, check.collection_id).kind != NEWSROOM
    )


def build_report(session: Session, viewer: User, check: Check) -> Report:
    """For a check that `get_check` gave to this viewer."""
    if check.status != Status.DONE or check.content is None:
        raise MilaanError(Worded("{name} has no report", name=check.name), "no-report")
    note_read(session, "check", check.id)
    review = session.get(Review, check.id)
    counts = check.content.searched
    keys = {match.source for match in check.matches}
    sources = visible_sources(session, viewer, keys)
    return Report(
        check=check,
        content=check.content,
        matches=check.matches,
        choices=Choices(**review.choices) if review else Choices(),
        sources=sources,
        pooled=pooled_sources(session, keys - sources.keys()),
        documents_searched=check.documents_searched or 0,
        searched=[
            (collection.name, counts[str(collection.id)])
            for collection in readable_collections(session, viewer)
            if counts.get(str(collection.id))
        ],
        review=review,
        is_academic=is_academic(session, check),
    )
