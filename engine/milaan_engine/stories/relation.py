"""Comparing two stories."""

import numpy as np

from milaan_engine.align.copies import copies_between
from milaan_engine.document import Document
from milaan_engine.results import Span
from milaan_engine.stories.differences import changed_in, says_more
from milaan_engine.stories.kinds import Coverage, Relation, kind_of
from milaan_engine.stories.matching import (
    Counterparts,
    Side,
    counterparts,
    derived_passages,
    language_of,
    mark_copies,
    mark_passages,
)

# Two sentences state the same facts only if this share of their words is linked.
_COMPARABLE = 0.4
# With this many changed sentences, and fewer unchanged, two stories fill in one form with other
# facts, as two days' market reports do.
_FORM_LINES = 4
# An outlet may also end story after story on one short tally, with the day's numbers.
_TALLY_LINES = 2


def relate(
    earlier: Document,
    later: Document,
    boilerplate: tuple[np.ndarray, np.ndarray],
    *,
    same_outlet: bool,
) -> Relation | None:
    """None for independent stories. `boilerplate` marks sentences of the one and the other."""
    if not (earlier.words and later.words):
        return None
    a = Side(earlier, _either(earlier, later, *boilerplate), later)
    b = Side(later, _either(later, earlier, *boilerplate[::-1]), earlier)
    copies = copies_between(later, earlier)
    mark_copies(a, b, copies)
    if a.twinned.all() and b.twinned.all():
        # Too few words to be a copy inside a longer text may still be all of a flash.
        a.copied[:] = b.copied[:] = True
    passages = derived_passages(a, b)
    mark_passages(a, b, passages)
    if not (passages or b.copied.any()):
        return None
    coverage = _coverage(a), _coverage(b)
    kind = kind_of(*coverage, translated=language_of(earlier) != language_of(later))
    if kind is None:
        return None
    pairs = counterparts(a, b, copies, passages)
    compared = _one_to_one(a, b, pairs)
    changed = [fact for pair in compared if (fact := changed_in(earlier, later, pair))]
    unchanged = len(compared) - len(changed) + int(b.twinned.sum())
    lines = _TALLY_LINES if kind == "partial" and same_outlet else _FORM_LINES
    if kind != "duplicate" and len(changed) >= lines and len(changed) > unchanged:
        return None
    adds = kind != "duplicate" or says_more(a, b, pairs, same_outlet=same_outlet)
    return Relation(kind, *coverage, changed, adds, _spans(a), _spans(b))


def _either(story: Document, other: Document, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """A footer is boilerplate also where it was copied along with the story."""
    marks = ours | np.isin(story.prints, other.prints[theirs])
    return ours if marks.all() else marks


def _coverage(side: Side) -> Coverage:
    shared = side.shared
    counts = side.counted, side.copied & side.counted, shared, shared & ~side.quoted
    sentences = np.count_nonzero(side.story.per_sentence(shared))
    words, copied, in_common, unquoted = (int(chosen.sum()) for chosen in counts)
    return Coverage(words, copied, in_common, unquoted, int(sentences))


def _one_to_one(a: Side, b: Side, pairs: list[Counterparts]) -> list[Counterparts]:
    """Each sentence with at most one other, the likest first.

    Two lines of a list may be alike but for a number, and neither is a change of the other.
    """
    taken_a, taken_b = a.twinned.copy(), b.twinned.copy()
    chosen = []
    for pair in sorted(pairs, key=lambda pair: -pair.likeness):
        is_free = not (taken_a[pair.earlier].any() or taken_b[pair.later])
        if is_free and pair.likeness >= _COMPARABLE:
            taken_a[pair.earlier] = taken_b[pair.later] = True
            chosen.append(pair)
    return sorted(chosen, key=lambda pair: pair.later)


def _spans(side: Side) -> list[Span]:
    firsts, lasts = (
        np.flatnonzero(np.diff(side.shared, prepend=False, append=False)).reshape(-1, 2).T
    )
    words = side.story.word_spans
    return list(map(Span, words[firsts, 0].tolist(), words[lasts - 1, 1].tolist()))
