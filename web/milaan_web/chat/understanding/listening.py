"""Takes one stretch of words for a request, for two, for a text, or for too unclear to act on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import regex

from milaan_engine.text.skeletons import folds
from milaan_web.chat.understanding.features import FULL_STOPS, NAME, NEGATORS, plain_words
from milaan_web.chat.understanding.naming import (
    GIVEN,
    KINDS,
    excepted_words,
    places_in,
    unusual_words,
)
from milaan_web.chat.understanding.questions import is_question
from milaan_web.chat.understanding.recogniser import OPPOSITES, TEXT, Recogniser, recogniser

UNSURE = "unsure"
# The odds that it takes to answer, to change something, and to take a part of a message alone.
TO_ANSWER, TO_CHANGE, TO_SPLIT = 0.45, 0.85, 0.8
# Half a message that no "and" sets apart may be a mere fragment, which looks like anything.
TO_CHANGE_BY_HALF = 0.99
# Below this, a question that follows a change may be about that change.
TO_ASK_AFTER = 0.95
# With higher odds of being a text, a message is no request. The second is for a change, for
# a message with several words that no request has, and for one that ends as prose does.
MOST_TEXT_ODDS, MOST_TEXT_ODDS_IF_WARY = 0.3, 0.04
# The odds at which words are taken for a text, or for a note that covers one.
TO_CHECK = 0.75
# A denial that was heard divides the doubt of its request by this much at least.
DENIAL_WEIGHT = 3
MOST_BARE_WORDS = 4
READINGS, LEAST_READING_ODDS = 3, 0.02
# These ask for nothing, or only speak of a request.
PLEASANTRIES = ("thanks", "help", "leave")
_ABOUT_A_REQUEST = ("what-if", "how-to")
# These bring the report up to date themselves, so "check again" beside one adds nothing.
_RESCORING = (
    "ignore-", "count-", "exclude-", "restore-", "min-words", "reset", "only", "everywhere", "web",
)  # fmt: skip
# Quotation marks around nothing stand for themselves.
_BARE_MARKS = regex.compile(r"""(?<!\S)["“'‘][\s.…_]*["”'’](?!\w)""")
_REPORTED_SPEECH = regex.compile(r'(?<=,\s)["“](?:[^\s"”]+\s+){3,}[^\s"”]+[.?!।]["”]')
_PROSE_ENDS = (*FULL_STOPS, '"', "”", "'")
_PRONOUNS = set(folds("it that those them ye wo use usko unko उसे उन्हें वह यह"))
_COURTESY = regex.compile(
    r"(?is)^(?:(?:please|pls|plz|kindly|कृपया|(?:can|could) (?:you|u)),? )+(.+ .+?)\??$"
    r"|^(.+(?:o|ye|ो|ओ|िए)) (?:na|ना)[.।!]?$"
)
_SALUTATION = regex.compile(r"(?i)^(?:dear|respected|प्रिय|आदरणीय)(?: [\w'/]+){1,2}(?:[,!\n]|$)\s*")
_CLAUSE_END = regex.compile(r"[,.;:!।\n]")
_JOINT = regex.compile(
    r"(?<=[?.!।;,\n])\s+(?:(?:and|then|also|aur|phir|fir|और|फिर)\s+)*"
    r"|(?<!\b(?:baar|ek|बार|एक))\s+(?:(?:and|then|but|aur|phir|fir|और|फिर|तथा|लेकिन)\s+)+"
    r"(?!se\b|से\b)",
    regex.IGNORECASE,
)
# The word before a joint, and the first after it that is no article.
_AROUND = regex.compile(r"(?i)(?<=(\S+))\s+\S+\s+(?:the\s+)?(\S+)")
# Not "फिर", which is also "again".
_AND = regex.compile(r"(?i)and|then|but|aur|और|तथा|लेकिन")
# Hindi also joins two orders with a participle: "संदर्भ हटाकर पीडीएफ़ दो".
_AFTER_A_PARTICIPLE = regex.compile(
    r"(?i)(?<=\b(?:हटा|छो(?:ड़|\u095c|ड)|निकाल|लगा|hata|chh?od|nikaa?l|laga|कर|kar)"
    r" ?(?:कर|के|ka?r|ke))\s+"
)


def _rescores(request: str) -> bool:
    return request == "ugc" or request.startswith(_RESCORING)


def _as_a_name(given: regex.Match[str]) -> str:
    """In 'mark it "no concern"', the quoted words are the page's own."""
    if _REPORTED_SPEECH.match(given.string, given.start()):
        return given[0]
    words = given["words"]
    is_ours = given[0] != words and len(folds(words)) <= 3 and not unusual_words(words)
    return f" {words if is_ours else NAME} "


class Known(Protocol):
    """What listening needs to know of a request."""

    @property
    def family(self) -> str: ...
    @property
    def changes(self) -> bool: ...
    @property
    def keeps_files(self) -> bool: ...


@dataclass(frozen=True)
class Heard:
    """`request` may be UNSURE or TEXT. `readings` are the requests to offer as buttons."""

    words: str
    request: str
    odds: float = 0.0
    readings: list[str] = field(default_factory=list)


@dataclass
class Listener:
    """`names` are those of the user's collections and documents, which may hold any words."""

    requests: Mapping[str, Known]
    attached: bool = False
    names: Sequence[str] = ()
    model: Recogniser = field(default_factory=recogniser)

    @cached_property
    def _names(self) -> regex.Pattern[str]:
        # A collection called "wire" must not hide that word.
        names = [name for name in self.names if len(folds(name)) > 1 or unusual_words(name)]
        return regex.compile(r"(?i)(?<!\w)\L<names>(?!\w)", names=names or [NAME])

    def masked(self, words: str) -> str:
        words = _BARE_MARKS.sub("quotation marks", words)
        return self._names.sub(NAME, GIVEN.sub(_as_a_name, words))

    def language_of(self, words: str) -> str | None:
        """A name or a note that is given may be in another language than the request."""
        return self.model.language_of(self._names.sub(" ", GIVEN.sub(" ", words)))

    def odds(self, words: str) -> dict[str, float]:
        # "Dear Milaan", "could you please" and a last "na" say nothing of what is asked.
        masked = _COURTESY.sub(r"\1\2", self.masked(_SALUTATION.sub("", words) or words))
        # A sentence in quotation marks is no name.
        return self.model.odds(words if folds(masked) == [NAME] else masked, self.attached)

    def hear(self, words: str) -> Heard:
        if _SALUTATION.fullmatch(words):
            return Heard(words, "help", 1)
        odds = self.odds(words)
        label = max(odds, key=odds.__getitem__)
        named = [name for name in odds if name in self.requests]
        readings = [name for name in named[:READINGS] if odds[name] >= LEAST_READING_ODDS]
        if label == TEXT:
            return Heard(words, TEXT, odds[TEXT], readings)
        request = self.requests[label.partition("+")[0]]
        is_wary = (
            request.changes
            or words.endswith(_PROSE_ENDS)
            or len(unusual_words(self.masked(words))) > 2
        )
        if odds[TEXT] > (MOST_TEXT_ODDS_IF_WARY if is_wary else MOST_TEXT_ODDS):
            return Heard(words, UNSURE, 0, readings)
        if request.changes and self._misses_a_denial(words, label):
            return Heard(words, UNSURE, 0, readings)
        if request.changes and is_question(self.masked(words)):
            return Heard(words, "how-to", 0, [label.partition("+")[0]])
        if request.changes or (self.attached and request.keeps_files):
            sure, needed = odds[label], TO_CHANGE
        else:
            kin = (name for name in named if self.requests[name].family == request.family)
            sure, needed = sum(odds[name] for name in kin), TO_ANSWER
        if label == "how-to":
            readings = [name for name in named if self.requests[name].changes][:2]
        return Heard(words, label if sure >= needed else UNSURE, sure, readings)

    def _misses_a_denial(self, words: str, label: str) -> bool:
        """A clause that asks for the same as surely without its "not" may ask for the opposite."""
        for clause in map(plain_words, _CLAUSE_END.split(self.masked(words))):
            plain = [word for word in clause[:-1] if word not in NEGATORS] + clause[-1:]
            if len(plain) < len(clause):
                doubt, plain_doubt = (
                    1 - self.model.odds(" ".join(one))[label] for one in (clause, plain)
                )
                if plain_doubt <= min(1 - TO_CHANGE, DENIAL_WEIGHT * max(doubt, 1e-6)):
                    return True
        return False

    def requests_in(self, words: str) -> list[Heard]:
        """One, or two where each half of the message is clearly a request of its own."""
        asked = self._split(words)
        names = {name for heard in asked for name in (heard.request, *heard.readings)}
        changes = any(self.requests[name].changes for name in names & self.requests.keys())
        # A change, or its button, would be made to the very one that is to be spared.
        return [Heard(words, UNSURE)] if changes and self._spares_one(words) else asked

    def _spares_one(self, words: str) -> bool:
        return any(
            NAME in one or unusual_words(one) or places_in(one, *KINDS)
            for one in excepted_words(self.masked(words))
        )

    def _split(self, words: str) -> list[Heard]:
        whole = self.hear(words)
        if whole.request == TEXT:
            return [whole]
        if "+" in whole.request:
            return [Heard(words, name, whole.odds) for name in whole.request.split("+")]
        given = GIVEN.search(words)
        joints = list(_JOINT.finditer(words))
        # In a question, the participle only supposes.
        if whole.request not in _ABOUT_A_REQUEST and not is_question(words):
            joints += _AFTER_A_PARTICIPLE.finditer(words)
        for joint in joints:
            if given and given.start() < joint.start() < given.end():
                continue
            one, other = words[: joint.start()], words[joint.end() :]
            if (around := _AROUND.match(words, joint.start())) and all(
                map(self._is_name, around.groups())
            ):
                continue
            if is_joined := bool(_AND.search(joint[0])):
                one, other = self._with_verb_of(other, one), self._with_verb_of(one, other)
            if found := self._halves(whole, one, other, is_joined):
                return found
        return [whole]

    def _with_verb_of(self, order: str, words: str) -> str:
        """In "count the quotes and the preface", the bare thing shares the other's verb."""
        plain = plain_words(words)
        is_bare = len(plain) <= MOST_BARE_WORDS and NEGATORS.isdisjoint(plain)
        if is_bare and not is_question(words) and next(iter(self.odds(words))) == "counted":
            for verb, kind in (("ignore", OPPOSITES.keys()), ("count", OPPOSITES.values())):
                if all(self.hear(one).request in kind for one in (order, f"{verb} {words}")):
                    return f"{verb} {words}"
        return words

    def _is_name(self, words: str) -> bool:
        """Or what stands for one: "the third", "2"."""
        words = self.masked(words)
        return bool(
            unusual_words(words) or NAME in words or words.isdigit() or places_in(words, *KINDS)
        )

    def _halves(self, whole: Heard, one: str, other: str, is_joined: bool) -> list[Heard] | None:
        if min(len(folds(one)), len(folds(other))) < 2:
            return None
        halves = first, second = self.hear(one), self.hear(other)
        names = {first.request, second.request}
        if min(first.odds, second.odds) < TO_SPLIT or len(names - {TEXT, UNSURE}) < 2:
            return None
        # Those are one request that was cut in two.
        if "exclusion-reason" in names or any(names == set(pair) for pair in OPPOSITES.items()):
            return None
        needed = TO_CHANGE if is_joined else TO_CHANGE_BY_HALF
        if any(self.requests[h.request].changes and h.odds < needed for h in halves):
            return None
        if whole.odds >= TO_CHANGE and whole.request not in (*names, *PLEASANTRIES, UNSURE):
            return None
        # In "I sent that link to the wrong person, kill it", the first half is only the reason.
        is_short = len(folds(other)) <= 4 and whole.odds >= TO_SPLIT
        leans_back = second.request == "stop" or not _PRONOUNS.isdisjoint(folds(other))
        if is_short and leans_back and not is_joined:
            return None
        runs_on = one[-1] not in "?.!।,;" and self._may_run_on(whole, first, second)
        if runs_on or (second.request in _ABOUT_A_REQUEST and whole.request == second.request):
            return None
        # Without a file or a text, "check it" only leads up to the other request.
        idle = {*PLEASANTRIES} if self.attached else {*PLEASANTRIES, "check"}
        if any(map(_rescores, names)):
            idle.add("retry")
        asking = [half for half in halves if half.request not in idle]
        if len(asking) == 1:
            return [Heard(whole.words, asking[0].request, asking[0].odds, asking[0].readings)]
        return asking or None

    def _may_run_on(self, whole: Heard, first: Heard, second: Heard) -> bool:
        """As the question does in "what if I ignore quotes and exclude source 2"."""
        if first.request in (*_ABOUT_A_REQUEST, "leave"):
            return True
        after_a_change = self.requests[first.request].changes and second.odds < TO_ASK_AFTER
        return is_question(whole.words) and (
            self.requests[second.request].changes or after_a_change
        )
