"""What a story changes in, or adds to, an earlier one."""

import numpy as np
import regex

from milaan_engine.document import Document
from milaan_engine.facts import changed_facts
from milaan_engine.facts.denials import NEGATORS
from milaan_engine.facts.known_names import is_description
from milaan_engine.model.frequencies import hashes
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Span
from milaan_engine.stories.kinds import ChangedFact
from milaan_engine.stories.matching import Counterparts
from milaan_engine.stories.sides import Side
from milaan_engine.text.word_lists import folded

# A first line that ends without a full stop, and a place before the first words: लखनऊ :
_HEADLINE = regex.compile(r"\s*+[^\n]{1,200}(?<![।|.]\s*)\n")
_DATELINE = regex.compile(r"\s*+(?:[\p{L}\p{M}]++,? ?){1,3}+\s*+[:।|]")
# Sub-editors add and drop these freely. Other function words matter: से पहले, के बाद.
_IDLE = hashes(folded("कि ही भी तो और व एवं तथा the a an that and"))
# A word of this weight is so rare that it is most likely a name.
_RARE = 0.85
_EVERYDAY = 0.7


def changed_in(earlier: Document, later: Document, pair: Counterparts) -> ChangedFact | None:
    alignment = pair.alignment
    changes = changed_facts(alignment.a.text, alignment.b.text, alignment.links())
    if "name" not in changes and _rare_word_gave_way(alignment.a, alignment.b):
        changes.append("name")
    if not changes:
        return None
    same = np.array([link for link in alignment.pairs if alignment.spellings[link]], int)
    ours, theirs = same.reshape(-1, 2).T
    there, here = earlier.span(pair.earlier.start, pair.earlier.stop), later.spans[pair.later]
    return ChangedFact(
        changes,
        there,
        here,
        _other_words(alignment.a, there.start, ours, alignment.translated),
        _other_words(alignment.b, here.start, theirs, alignment.translated),
    )


def _rare_word_gave_way(a: Sentence, b: Sentence) -> bool:
    """Amid the same words, one very rare word for another is a name that no list has.

    Not so in a sentence whose everyday words were changed too: there it is another synonym.
    """
    new = b.traits[(b.traits["stem"][:, None] != a.traits["stem"]).all(axis=1)]
    if ((new["weight"] < _EVERYDAY) & ~new["stop"] & ~new["number"]).any():
        return False

    def by_frame(sentence: Sentence) -> dict[tuple[str, ...], int]:
        traits, padded = sentence.traits, ["", "", *sentence.folds, "", ""]
        rare = (traits["weight"] >= _RARE) & ~traits["number"]
        places = [at for at in np.flatnonzero(rare).tolist() if not is_description(padded[at + 2])]
        return {(*padded[at : at + 2], *padded[at + 3 : at + 5]): at for at in places}

    ours, theirs = by_frame(a), by_frame(b)
    return any(
        all(a.traits[key][ours[frame]] != b.traits[key][theirs[frame]] for key in ("sound", "stem"))
        for frame in ours.keys() & theirs.keys()
    )


def _other_words(sentence: Sentence, start: int, same: np.ndarray, translated: bool) -> list[Span]:
    differs = np.ones(len(sentence.words), bool)
    differs[same] = False
    if translated:
        differs &= sentence.traits["number"]
    return [sentence.spans[at].moved(start) for at in np.flatnonzero(differs)]


def _negators(sentence: Sentence) -> int:
    return sum(word in NEGATORS or word.endswith("n't") for word in sentence.folds)


def says_more(earlier: Side, later: Side, pairs: list[Counterparts], *, same_outlet: bool) -> bool:
    """Whether the later story has a word that is not in the same place in the earlier.

    A headline, a dateline, an agency's credit and another outlet's boilerplate do not count.
    """
    story = later.story
    verbatim = later.verbatim | later.twinned[story.owners]
    own = ~verbatim & ~later.credits & ~np.isin(story.traits["fold"], _IDLE)
    if not same_outlet:
        own &= ~later.boilerplate[story.owners]
    for pair in pairs:
        # Not merely a near spelling: रामपुर and रायपुर are two places.
        same = [y for x, y in pair.alignment.pairs if pair.alignment.spellings[x, y] == 1]
        own[story.bounds[pair.later] + np.array(same, int)] = False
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
