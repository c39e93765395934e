"""News agencies' credits. भाषा and वार्ता are also everyday words, so their place decides."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from milaan_engine.results import Span
from milaan_engine.stories.records import field_of

# Each tag with the ways in which papers print it.
AGENCIES = {
    "Bhasha": r"(?:पीटीआ[ईइ]\s?[-–]?\s?)?भाषा|(?:PTI[- ])?Bhasha",
    "PTI": r"पीटीआ[ईइ]|पी\.टी\.आ[ईइ]\.?|प्रेट्र|PTI|Press Trust of India",
    "Varta": r"(?:यूनी\s?)?वार्ता|(?:Uni)?varta|(?:Uni)?Varta",
    "UNI": r"यूएनआ[ईइ]|UNI|United News of India",
    "ANI": r"ए[ेए]?नआ[ईइ]|एएनआ[ईइ]|ANI|Asian News International",
    "IANS": r"आ[ईइ]एएनएस|IANS",
    "Hindusthan Samachar": r"हि(?:न्|ं)दुस्थान समाचार|हि\.\s?स\.?|Hindusthan Samachar",
    "Reuters": r"र[ॉा][यई]टर(?:्स)?|Reuters|REUTERS",
    "AFP": r"एएफ़?पी|AFP",
    "AP": r"एपी|AP|Associated Press",
    "Xinhua": r"शिन्हुआ|सिन्हुआ|Xinhua",
    "Agencies": r"एजें(?:सी|सिया[ंँ])|Agenc(?:y|ies)",
}
_TAGS = {tag: regex.compile(names) for tag, names in AGENCIES.items()}
_ONE = f"(?P<agency>{'|'.join(AGENCIES.values())})" + r"(?![\p{L}\p{M}])"
_NAMES = rf"{_ONE}(?:\s?(?:[/,&]|और|व|and)\s?{_ONE})*"
_PLACE = r"[\p{L}\p{M}]+(?:[ ./-]{1,2}[\p{L}\p{M}]+){0,3}"
_REGION = r"(?: ?[(\[][\p{L}\p{M} ]{2,30}[)\]]){0,2}"
# After an abbreviation in brackets the sentence goes on: Andhra Pradesh (AP) has ….
_NO_ABBREVIATION = r"(?!,? [a-z]| (?:ने|के|की|का|को|से|में)\s)"
_DATE = r"(?:,\s?(?:[\p{L}\p{M}\d.]+,? ){1,3})"
_INPUT = r"इनपुट्?स?|स्रोत|सोर्स|साभार|सौजन्य|(?i:(?:with )?inputs?(?: from)?|source|courtesy)"
_CREDIT = regex.compile(
    "|".join(
        [
            # नयी दिल्ली, 12 मई (भाषा)
            rf"^[^\S\n]*{_PLACE}{_REGION}{_DATE}?\s?[(\[]{_NAMES}[)\]]{_NO_ABBREVIATION}",
            # नई दिल्ली, एएनआइ।
            rf"^[^\S\n]*{_PLACE}\s?[,।|]\s?{_NAMES}[^\S\n]*(?=[।|:.]|$)",
            # एजेंसी, नई दिल्ली
            rf"^[^\S\n]*(?:(?i:by)\s|[-–—]+\s?)?{_NAMES}(?:\s?[,|/]\s?{_PLACE})?[^\S\n]*[।.]?$",
            # (इनपुट: भाषा), (भाषा से इनपुट के साथ)
            rf"[(\[]\s?(?:{_INPUT})\s?[:–-]?\s?{_NAMES}[^()\n]{{0,20}}[)\]]",
            rf"^[^\S\n]*(?:{_INPUT})\s?[:–-]?\s?{_NAMES}(?: से)?[^\S\n]*[।.]?$",
            rf"[(\[]\s?{_NAMES}\s(?:से |के |की )?(?:{_INPUT})[^()\n]{{0,20}}[)\]]",
            # The sign-off after the last full stop, with the desk's initials: … है। भाषा अमित नरेश
            rf"(?<=[।.”\"’]\s{{0,3}})[(\[]?{_NAMES}[)\]]?(?: [\p{{L}}\p{{M}}]+){{0,4}}\s*\Z",
        ]
    ),
    regex.MULTILINE,
)
# Far quicker than looking for a credit, and most texts name no agency.
# Without their optional beginnings all names start with a letter, to which `re` can skip.
_MENTION = re.compile(re.sub(r"(?<![^|])\(\?:[^()]*\)\?", "", "|".join(AGENCIES.values())))
_BYLINE = regex.compile(rf"(?:^|[,/|(])\s*(?:(?i:by)\s)?{_NAMES}\s*(?=$|[,/|)])")
# In characters: a credit stands at the head or the foot.
_EDGE = 700


def agencies_in(text: str, metadata: dict[str, Any]) -> list[str]:
    """The tags of the agencies that the text credits, or that stand as its author or outlet."""
    bylines = [field_of(metadata, name) for name in ("agency", "author", "outlet")]
    credits = [*_credits(text), *(m for byline in bylines for m in _BYLINE.finditer(byline or ""))]
    names = {name for credit in credits for name in credit.captures("agency")}
    tags = [tag for tag, form in _TAGS.items() if any(map(form.fullmatch, names))]
    return [tag for tag in tags if tag != "Agencies"] or tags


def credit_spans(text: str) -> list[Span]:
    return [credit.span() for credit in _credits(text)]


def _credits(text: str) -> Iterator[Any]:
    if len(text) <= 2 * _EDGE:
        yield from _between(text, 0, len(text))
        return
    # What ends with the cut only seems to end its line.
    yield from (credit for credit in _between(text, 0, _EDGE) if credit.end() < _EDGE)
    yield from _between(text, len(text) - _EDGE, len(text))


def _between(text: str, start: int, end: int) -> Iterable[Any]:
    return _CREDIT.finditer(text, start, end) if _MENTION.search(text, start, end) else ()
