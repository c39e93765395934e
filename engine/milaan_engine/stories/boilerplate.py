"""Sentences that an outlet prints in story after story: footers, teasers, disclaimers."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from milaan_engine.stories.sketch import Outline

# In this many different stories. Versions of one story count once, however many there are.
LEAST_STORIES = 3
# How many of a sentence's stories are looked at.
SAMPLE = 12
_OWN_STEMS = 6
_OFF_TOPIC = 0.3


def find_boilerplate(
    holders: Iterable[tuple[int, Sequence[int]]], outline: Callable[[int], Outline]
) -> set[int]:
    """`holders` are sentence prints, each with the stories of one outlet that have it."""
    differ = cache(lambda one, other: _are_different(outline(one), outline(other)))

    def is_boilerplate(stories: Sequence[int]) -> bool:
        different: list[int] = []
        # Spread out, since the versions of one story come together.
        for story in stories[:: -(-len(stories) // SAMPLE)]:
            if all(differ(other, story) for other in different):
                different.append(story)
            if len(different) == LEAST_STORIES:
                return True
        return False

    return {sentence for sentence, stories in holders if is_boilerplate(stories)}


def _are_different(a: Outline, b: Outline) -> bool:
    return _stands_alone(a, b) and _stands_alone(b, a)


def _stands_alone(story: Outline, other: Outline) -> bool:
    own = ~np.isin(story.prints, other.prints)
    if 2 * story.lengths[own].sum() > story.lengths.sum():
        return True
    # A flash may be shorter than its footer, but unlike an update it is about something else.
    stems = np.unique(story.stems[np.repeat(own, story.stem_counts)])
    return len(stems) >= _OWN_STEMS and np.isin(stems, other.stems).mean() < _OFF_TOPIC


def marked(prints: np.ndarray, boilerplate: set[int]) -> np.ndarray:
    """For each sentence, whether it is boilerplate. A story that is nothing else has none."""
    found = np.array([sentence in boilerplate for sentence in prints.tolist()], bool)
    return found & ~found.all()
