"""Reads the shortest match that is to count, and which way round the message puts it."""

import regex

from milaan_web.chat.understanding.naming import numbers_in

_OVER = regex.compile(
    r"(?i)\b(?:over|above|(?:longer|more|bigger|greater) than|exceeding|or (?:more|longer))\b|>"
    r"|\b(?:se|से) (?:[zj]y?aa?da|adhik|upar|bad[ae]|lamb[ae]|ज\S?्यादा|अधिक|ऊपर|बड|ब\u095c|लंब)"
)
_UP_TO = regex.compile(r"(?i)\b(?:up ?to|or (?:fewer|less|shorter|under)|at most|tak|तक)\b|<=")
_ONLY = regex.compile(r"(?i)\b(?:only|just|unless|must|sirf|keval|hi|सिर्फ\S?|केवल|ही)\b")
_LEAVE_OUT = regex.compile(
    r"(?i)\b(?:ignor|exclud|leave|skip|remov|drop|omit|hata|chh?od|nikaa?l|हटा|छो|निकाल)"
    r"|\b(?:not|mat|nahi|मत|नहीं)\b|n['’]?t count"
)
_UNLESS = regex.compile(r"(?i)\b(?:unless|except)\b")


def is_about_long_matches(message: str) -> bool:
    """As "ignore matches over 50 words" is, and "count only those over 50" is not."""
    is_out = _LEAVE_OUT.search(message) and not _UNLESS.search(message)
    return bool(_OVER.search(message) and (is_out or not _ONLY.search(message)))


def shortest_match(message: str) -> int | None:
    numbers = numbers_in(message)
    if len(numbers) != 1 or is_about_long_matches(message):
        return None
    is_beyond = _OVER.search(message) and " or " not in message
    return numbers[0] + bool(is_beyond or _UP_TO.search(message))
