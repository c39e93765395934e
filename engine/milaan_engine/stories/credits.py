"""Whether a story says that it draws on another outlet."""

from contextlib import suppress
from urllib.parse import urlsplit

import regex

from milaan_engine.languages import language_of_word
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import split_words

_LETTER = r"[\p{L}\p{M}]"
# A paper is named with these or without.
_OPTIONAL = r"(?:(?:the|dainik|daily|द|दैनिक)\s+)?"
# A feed's title adds a slogan or a section: Kosi Samachar | Latest News.
_NAME = regex.compile(rf"(?is){_OPTIONAL}(.*?)(?:\s*[|:»]|\s[-–—]\s|$)")
# An outlet's name may be an everyday word, so it is a credit only next to one of these.
_BEFORE = regex.compile(
    rf"(?i)(?<!{_LETTER})(?:साभार|सौजन्य|स्रोत|सोर्स|क्रेडिट|courtesy(?: of)?|source|credits?"
    r"|via|according to|as per|citing|reported by|permission (?:of|from)|inputs from"
    r"|(?:(?:re)?published|reprinted|appeared|reported) (?:in|on|by|from|at)|report (?:in|by))"
    rf"[\s:–—'‘\"“(-]*{_OPTIONAL}(?:https?://)?(?:www\.)?$"
)
_AFTER = regex.compile(
    r"(?i)[\s'’\"”),]*(?:(?:अख़?बार|वेबसाइट|newspaper)\s+)?(?:(?:से|द्वारा)\s+साभार|के\s+(?:सौजन्य|अनुसार"
    r"|मुताबिक़?|हवाले)|की\s+(?:एक\s+)?(?:रिपोर्ट|ख़?बर)|(?:में|पर)\s+(?:प्रकाशित|छपी|छपे)|की\s+अनुमति"
    r"|ने\s+(?:सबसे पहले\s+)?(?:यह\s+)?(?:ख़?बर\s+(?:दी|छापी)|रिपोर्ट\s+(?:की|किया))"
    r"|(?:has\s+|first\s+)?report(?:ed|s)\b)"
)
_PICTURE = regex.compile(r"(?i)(?:फ़?ोटो|तस्वीर|चित्र|इमेज|photo|image|picture|video|वीडियो)\W*$")
# It names nobody: (साभार)
_BARE = regex.compile(r"(?m)(?<=^|[।.]|[(\[])[^\S\n]*[-–—]?[^\S\n]*साभार[^\S\n]*[)\]।.]*[^\S\n]*$")
_REACH = 60
# Fewer consonants agree by chance.
_LEAST_CONSONANTS = 3


def credits(text: str, outlet: str, url: str | None) -> bool:
    """By its name in either script, by its site, or with a साभार that names nobody else."""
    address = (url or "").partition("://")[2].rstrip("/")
    if _BARE.search(text) or ("/" in address and address in text):
        return True
    spans = _places_of(outlet, text)
    if site := _site(url or ""):
        spans += [found.span() for found in regex.finditer(f"(?i){regex.escape(site)}", text)]
    return any(_is_credit(text, *span) for span in spans)


def _is_credit(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - _REACH) : start]
    cue = _BEFORE.search(before)
    if _PICTURE.search(before[: cue.start()] if cue else before):
        return False
    return bool(cue or _AFTER.match(text, end))


def _site(url: str) -> str:
    with suppress(ValueError):
        return (urlsplit(url).hostname or "").removeprefix("www.")
    return ""


def _places_of(name: str, text: str) -> list[tuple[int, int]]:
    wanted = [word.fold for word in split_words(_NAME.findall(name)[0])]
    if not wanted:
        return []
    is_distinct = sum(len(sound_key(word)) for word in wanted) >= _LEAST_CONSONANTS

    def same(one: str, other: str) -> bool:
        crosses = is_distinct and language_of_word(one) is not language_of_word(other)
        return sound_key(one) == sound_key(other) if crosses else one == other

    words = split_words(text)
    return [
        (words[at].start, words[at + len(wanted) - 1].end)
        for at in range(len(words) - len(wanted) + 1)
        if all(same(word, words[at + step].fold) for step, word in enumerate(wanted))
    ]
