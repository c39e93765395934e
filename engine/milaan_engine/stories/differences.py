"""What a story changes in, or adds to, an earlier one."""

import numpy as np
import regex

from milaan_engine.facts import changed_facts
from milaan_engine.facts.denials import NEGATORS
from milaan_engine.model.frequencies import hashes
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Span
from milaan_engine.stories.kinds import ChangedFact
from milaan_engine.stories.matching import SentencePair, Side
from milaan_engine.stories.profile import Profile
from milaan_engine.text.word_lists import folded

# A first line that ends without a full stop, and a place before the first words: लखनऊ :
_HEADLINE = regex.compile(r"\s*+[^\n]{1,200}(?<![।|.]\s*)\n")
_DATELINE = regex.compile(r"\s*+(?:[\p{L}\p{M}]++,? ?){1,3}+\s*+[:।|]")
# Sub-editors add and drop these freely. Other function words matter: से पहले, के बाद.
_IDLE = hashes(folded("कि ही भी तो और व एवं तथा the a an that and"))
# A word of this weight is so rare that it is most likely a name.
_RARE = 0.85


def changed_in(earlier: Profile, later: Profile, pair: SentencePair) -> ChangedFact | None:
    alignment = pair.alignment
    changes = changed_facts(alignment.a.text, alignment.b.text, alignment.links())
    if "name" not in changes and _rare_word_gave_way(alignment.a, alignment.b):
        changes.append("name")
    if not changes:
        return None
    same = np.array([(x, y) for x, y in pair.links if pair.spellings[x, y]], int).reshape(-1, 2)
    return ChangedFact(
        changes,
        earlier.spans[pair.i],
        later.spans[pair.j],
        _other_words(earlier, pair.i, same[:, 0], alignment.translated),
        _other_words(later, pair.j, same[:, 1], alignment.translated),
    )


def _rare_word_gave_way(a: Sentence, b: Sentence) -> bool:
    """Amid the same words, one very rare word for another is a name that no list has."""

    def by_frame(sentence: Sentence) -> dict[tuple[str, ...], int]:
        traits, padded = sentence.traits, ["", "", *sentence.folds, "", ""]
        rare = (traits["weight"] >= _RARE) & ~traits["number"]
        places = np.flatnonzero(rare).tolist()
        return {(*padded[at : at + 2], *padded[at + 3 : at + 5]): at for at in places}

    ours, theirs = by_frame(a), by_frame(b)
    return any(
        all(a.traits[key][ours[frame]] != b.traits[key][theirs[frame]] for key in ("sound", "stem"))
        for frame in ours.keys() & theirs.keys()
    )


def _other_words(story: Profile, number: int, same: np.ndarray, translated: bool) -> list[Span]:
    differs = np.ones(story.lengths[number], bool)
    differs[same] = False
    if translated:
        differs &= story.traits["number"][story.part(number)]
    return list(map(Span._make, story.word_spans[story.part(number)][differs].tolist()))


def _negators(sentence: Sentence) -> int:
    return sum(word in NEGATORS or word.endswith("n't") for word in sentence.folds)


def says_more(earlier: Side, later: Side, pairs: list[SentencePair], *, same_outlet: bool) -> bool:
    """Whether the later story has a word that is not in the same place in the earlier.

    A headline, a dateline, an agency's credit and another outlet's boilerplate do not count.
    """
    story = later.story
    own = ~later.verbatim & ~story.credits & ~np.isin(story.traits["fold"], _IDLE)
    if not same_outlet:
        own &= ~later.boilerplate[story.owners]
    for pair in pairs:
        # Not merely a near spelling: रामपुर and रायपुर are two places.
        same = [y for x, y in pair.links if pair.spellings[x, y] == 1]
        own[story.bounds[pair.j] + np.array(same, int)] = False
    if any(_negators(pair.alignment.a) != _negators(pair.alignment.b) for pair in pairs):
        return True
    if not own.any():
        return False
    headline = _HEADLINE.match(story.text)
    dateline = _DATELINE.match(story.text, headline.end() if headline else 0)
    head = story.within([Span(*found.span()) for found in (headline, dateline) if found])
    telling = story.traits["number"] | (story.traits["weight"] >= _RARE)
    new = ~np.isin(story.traits["stem"], earlier.story.traits["stem"])
    return bool((own & (~head | (telling & new))).any())
