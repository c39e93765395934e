"""Finds the places where a writer names a source, in Hindi and English.

Calling an uncited passage cited would hide it, so each form needs a sure sign: a name with a year
or a page, a number that a reference answers, or a name with words of saying.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex

from milaan_engine.report import cues
from milaan_engine.report.details import DETAIL, weights
from milaan_engine.report.notes import IBID, PAGE, Note, numbered_notes
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import written_words


class Citation(NamedTuple):
    """An `aside` stands apart from its sentence, as a bracket or a number does. A `lead` is part
    of it, and an `echo` ("she goes on") leans on an earlier citation. A `study` ("Rao (2014)
    surveyed") has its findings in the next sentence. A `law` speaks only for a quotation."""

    span: Span
    form: Literal["aside", "lead", "echo", "study", "law"]


_YEAR = r"(?:(?:1[5-9]|20|१[५-९]|२०)\d\d[a-zक-घ]?(?:/\d{4})?|n\.d\.|forthcoming)(?![-–]?\d)"
_ENGLISH_NAME = (
    r"(?:(?:de|van|von|te|ter|der|al|el|la|le)[ -]){0,2}"
    r"\p{Lu}[\p{L}'’.-]*+(?:,? (?:and|&|of|for|the|de|van|et al\.?|\p{Lu}[\p{L}'’.-]*+))*"
)
_HINDI_NAME = (
    r"[\u0900-\u0963][\u0900-\u0963.०\u200c\u200d]*+"
    r"(?:,? [\u0900-\u0963.\u200c\u200d]++){0,6}"
)
_NAME = rf"(?:{cues.SEE})?(?P<name>{_ENGLISH_NAME}|{_HINDI_NAME})"
_BRACKETS = regex.compile(r"\(([^()\n]{1,250})\)|\[([^\[\]\n]{1,250})\]")
_AUTHOR_YEAR = regex.compile(rf"{_NAME}[,:]? ?{_YEAR} ?(?:[,:;]|$)")
_AUTHOR_PAGE = regex.compile(rf"{_NAME}(?:, [^\d]{{1,60}}?)?[,:]? \d{{1,3}}(?:[-–]\d{{1,3}})?$")
_NEWSPAPER = regex.compile(rf"{_NAME}, (?:\d\d? \w+|\w+ \d\d?),? {_YEAR}$")
_YEAR_ALONE = regex.compile(rf"{_YEAR}(?P<page> ?[,:] ?\S.*)?$")
_SURE = regex.compile(rf"^(?:{IBID})|{PAGE}|^(?i:sources?|स्रोत|साभार|संदर्भ) ?[:ः-]|https?://|\bdoi:")
_NUMBERS = regex.compile(r"\d{1,3}(?: ?[-–,;] ?\d{1,3})*")
# As in "[3] shows that".
_SUBJECT = regex.compile(r"(?<=\A|\n|[.।] )\[[^\]]+\] (?:[a-z]|ने |में |के )")
_CUE = regex.compile(
    rf"(?={cues.BEGINNING})(?<!\w)(?:(?P<per>{cues.AS_PER})|(?P<quoth>बकौल)|(?P<says>{cues.SAYS})"
    rf"|(?P<hindi_per>{cues.HINDI_AS_PER})|(?P<hindi_says>{cues.HINDI_SAYS}))(?!\w)"
)
_CUE_AFTER = regex.compile(
    rf"(?:['’]s \w+)?,? (?:\w+ )?(?:{cues.SAYS})\b| that ['‘“\"]"
    rf"| (?:में (?:कहा|लिखा|बताया)|{cues.HINDI_AS_PER}|{cues.HINDI_SAYS})"
    rf"| ने(?: अपन[ेी] |[^।\n]{{0,200}}?(?: कि(?!\w)|[“‘\"]|{cues.HINDI_SAYS}))"
)
_STUDIES = regex.compile(
    rf" (?:\w+ )?(?:{cues.STUDIES})\b| ने [^।\n]{{0,200}}?(?:{cues.HINDI_STUDIES})"
)
_HAS_FINDINGS = regex.compile(r"[^।.\n]*? (?:that|कि)(?!\w)")
_STATUTE = regex.compile(
    r"(?=[SARधअ])(?:\b(?:Section|Article|Rule) \d[\w()]* of the \p{Lu}"
    r"|(?<=(?:अधिनियम|संविधान|संहिता)(?:,? \d{4})? (?:की|के|का) )(?:धारा|अनुच्छेद) \d)"
)
_QUOTATION_BEFORE = regex.compile(r"(?r)[“‘\"][^“‘\"\n]{1,600}[”’\"][.।,]? ?")
_NAME_BEFORE = regex.compile(
    r"(?r)(?P<name>\p{Lu}[\p{L}'’-]+(?P<others> et al\.?|,(?: ?\p{Lu}\.){1,3})?"
    r"|[\u0900-\u0963]+(?P<others> एवं अन्य| आदि|,(?: ?[\u0900-\u0963]{1,4}[.०]){1,3})?) ?"
)
_PER_BEFORE = regex.compile(rf"(?r)(?:{cues.AS_PER}) [^.]{{0,60}}")
_NAME_AFTER = regex.compile(r" (?:the |an? )?(?:\d{4} )?(?P<name>\p{Lu}[\p{L}'’-]*)")
_CLAUSE_BEFORE = regex.compile(r"(?r)(?:[^\n।?!.“”\"]|(?<=(?<!\w)\w{1,4})\.(?<![a-z]{3}\.)){0,90}")
_OPENS_A_QUOTATION = regex.compile(r"(?: that| कि)?[\s,:—–-]{0,6}[“\"‘'«]")
_COUNTED = regex.compile(
    r"(?ri)(?:eq\.|equation|formula|relation|reaction|table|figure|fig\.|समीकरण|सूत्र"
    r"|\b(?:in|by|from|see|of)|\d|\n) ?"
)
_LAW = regex.compile(r"(?i)\b(?:article|section|rule|regulation|अनुच्छेद|धारा) \d")
_ACRONYM = regex.compile(r" ?\[[^\]]*\]")
_AUXILIARY = regex.compile(r"(?<=\w) (?:has|have|had|also|rightly|once) $")
_PEOPLE = regex.compile(r"\w{3}(?:er|ist|[ae]nt|ic|or|ian|al)s$")
_DATED = regex.compile(rf"(?<=\p{{Devanagari}},? ){_YEAR} (?:के|की) ")
_ARGUES = regex.compile(cues.ARGUES)
# How far before a bare page's number its author may be named.
_PAGE_REACH = 400
_ENDS_A_QUOTATION = regex.compile(r"(?r)(?<=\S)[”’\"»][.।,]? ?")
_SIGNED = regex.compile(
    rf"(?m)(?=[—–-])(?<=[”’\"»]\s{{0,3}}|\n)[—–-]{{1,2}} ?{_NAME}(?:, [^\n]{{1,60}})?$"
    r"(?<=[”’\"»]\s{0,3}[^\n]*|\n[—–][^\n]*)"
    r"|^(?i:source|स्रोत|साभार) ?[:ः][^\n]{3,200}$"
)
_ENTRY_HEAD = regex.compile(r"[^\p{L}]*+(?P<authors>[^\n(“\"‘:\d]{1,60})")
_AUTHOR_WORDS = 3
_COMMON_NOUN = regex.compile(cues.COMMON_NOUN)
# In bits: about one word in 90,000. Commoner ones before के अनुसार are mostly no names.
_RARE_AS_A_NAME = 16.5


def find_citations(text: str, references: Sequence[Span], notes: Sequence[Note]) -> list[Citation]:
    """In the order of the text."""
    listed = [text[slice(*span)] for span in (*references[1:], *(n.span for n in notes if n.cites))]
    finder = _Finder(text, listed)
    found = [Citation(mark, "aside") for note in notes if note.cites for mark in note.marks]
    found += finder.in_brackets()
    found += [Citation(Span(*line.span()), "aside") for line in _SIGNED.finditer(text)]
    found += [Citation(Span(*law.span()), "law") for law in _STATUTE.finditer(text)]
    return list(_in_clusters(text, sorted([*found, *finder.in_sentences()])))


def _in_clusters(text: str, citations: list[Citation]) -> Iterator[Citation]:
    """Numbers in a row, as in "¹,⁵", follow the same words."""
    for before, one in zip([None, *citations], citations, strict=False):
        is_next = before and before.form == one.form == "aside"
        if before and is_next and text[before.span.end : one.span.start].strip() in ",;–-":
            one = Citation(Span(min(before.span.end, one.span.start), one.span.end), one.form)
        yield one


class _Finder:
    def __init__(self, text: str, entries: list[str]) -> None:
        self.text = text
        self.entries = len(entries)
        self.numbered: set[int] | None = None
        heads = (head["authors"] for entry in entries if (head := _ENTRY_HEAD.match(entry)))
        # Hindi has no capitals, so the writer's own references say which words are names.
        self.authors = {name for head in heads for name in _author_words(head)}

    def in_brackets(self) -> Iterator[Citation]:
        for found in _BRACKETS.finditer(self.text, concurrent=False):
            inside, span = _ACRONYM.sub("", found[1] or found[2]).strip(), Span(*found.span())
            if year := _YEAR_ALONE.match(inside):
                if (start := self._author_before(span, bool(year["page"]))) is not None:
                    is_study = _STUDIES.match(self.text, span.end) and not _HAS_FINDINGS.match(
                        self.text, span.end
                    )
                    yield Citation(Span(start, span.end), "study" if is_study else "lead")
            elif _NUMBERS.fullmatch(inside):
                if self._is_listed(inside) if found[2] else self._is_reference(inside, span):
                    yield Citation(
                        span, "lead" if _SUBJECT.match(self.text, span.start) else "aside"
                    )
            elif _SURE.search(inside) or self._names_author(inside, span):
                yield Citation(span, "aside")

    def _is_reference(self, numbers: str, span: Span) -> bool:
        """In round brackets: a quotation's or a named author's page, or an entry's number."""
        if not self.entries:
            return False
        if _ENDS_A_QUOTATION.match(self.text, 0, span.start):
            return True
        before = self.text[max(0, span.start - _PAGE_REACH) : span.start]
        is_last = self.text[span.end : span.end + 1] in ".।\n"
        is_entry = self._is_listed(numbers) and bool(self.numbered) and not _COUNTED.match(before)
        return is_last and (is_entry or not self.authors.isdisjoint(_words(before)))

    def _is_listed(self, numbers: str) -> bool:
        """A number that leads nowhere came along with the text, as Wikipedia's do."""
        if self.numbered is None:
            found = numbered_notes(self.text).items()
            self.numbered = {n for n, notes in found if any(note.cites for note in notes)}
        number = int(regex.split(r"\D", numbers)[0])
        # A word processor's own numbering is not in the text.
        return number in self.numbered or (not self.numbered and 0 < number <= self.entries)

    def _names_author(self, inside: str, span: Span) -> bool:
        if _NEWSPAPER.match(inside):
            return self.text[span.end : span.end + 1] in ".।\n"
        found = _AUTHOR_YEAR.match(inside) or _AUTHOR_PAGE.match(inside)
        names = _words(found["name"] if found else inside)
        if not names or cues.NAMES_NOBODY & {names[0], names[-1]}:
            return False
        if found and found.re is _AUTHOR_YEAR:
            if names[0] not in self.authors and self._glosses(span):
                return False
            self.authors.update(_author_words(found["name"]))
            return True
        if found:
            return names[0] in self.authors or bool(
                _ENDS_A_QUOTATION.match(self.text, 0, span.start)
            )
        return self.authors.issuperset(names)

    def _glosses(self, span: Span) -> bool:
        """As in "the regulation (GDPR, 2016) leaves", which only dates what it follows."""
        before = _words(self.text[max(0, span.start - 30) : span.start])[-1:]
        is_within = self.text[span.end : span.end + 1] == " "
        return is_within and bool(cues.NAMES_NOBODY.intersection(before))

    def _author_before(self, year: Span, has_page: bool) -> int | None:
        """Where the name before a bare year starts. A book's or a battle's year cites nothing."""
        reach = max(0, year.start - 90)
        found = _NAME_BEFORE.match(self.text, reach, year.start)
        if found is None:
            return None
        name = _words(found["name"].removesuffix("'s").removesuffix("’s"))[:1]
        if cues.NAMES_NOBODY.intersection(name) or not (
            has_page
            or found["others"]
            or self.authors.intersection(name)
            or _CUE_AFTER.match(self.text, year.end)
            or _STUDIES.match(self.text, year.end)
            or _PER_BEFORE.match(self.text, reach, year.start)
        ):
            return None
        self.authors.update(name)
        return found.start()

    def in_sentences(self) -> Iterator[Citation]:
        for cue in _CUE.finditer(self.text, concurrent=False):
            if cue["his"]:
                yield Citation(Span(*cue.span()), "echo")
            elif cue["quoth"]:
                yield Citation(Span(*cue.span()), "lead")
            elif cue["per"] or (cue["says"] and _ENDS_A_QUOTATION.match(self.text, 0, cue.start())):
                named = _NAME_AFTER.match(self.text, cue.end())
                if named and fold(named["name"]) not in cues.NAMES_NOBODY - {"article", "section"}:
                    yield Citation(Span(cue.start(), named.end()), "lead")
            elif found := self._speaker_before(cue):
                yield found

    def _speaker_before(self, cue: regex.Match[str]) -> Citation | None:
        # In Hindi, what is said may stand between the speaker and the verb.
        said = cue["hindi_says"] and _QUOTATION_BEFORE.match(self.text, 0, cue.start())
        end = said.start() if said else cue.start()
        before = _CLAUSE_BEFORE.match(self.text, max(0, end - 90), end)
        if not (before and (words := _words(before[0]))):
            return None
        # The speaker stands next to the cue, but in Hindi a book's title may come between.
        near = (words[: words.index("ने")] if cue["hindi_says"] and "ने" in words else words)[-4:]
        span = Span(before.end() - len(before[0].lstrip()), cue.end())
        is_body = cue["hindi_per"] and words[-1] in cues.BODIES and _says_which(words[-4:-1])
        is_body = is_body or (cues.BODIES.intersection(words) and _DATED.search(before[0]))
        if (
            is_body
            or not self.authors.isdisjoint(near)
            or cues.SIGNS_OF_A_NAME.intersection(near)
            or self._introduces_quotation(cue, before[0], words)
            or (not cue["says"] and _is_rare_name(before[0]))
        ):
            return Citation(span, "lead")
        return Citation(span, "echo") if cues.PRONOUNS.intersection(near) else None

    def _introduces_quotation(self, cue: regex.Match[str], clause: str, words: list[str]) -> bool:
        """Whoever is named as saying the very next words is their source."""
        # "The Government argues" names a party, and no work.
        is_argued = _ARGUES.fullmatch(cue[0]) and words[-2:-1] != ["the"]
        if not (is_argued or _OPENS_A_QUOTATION.match(self.text, cue.end())):
            return False
        if _LAW.search(clause):
            return True
        if cue["says"]:
            last = written_words(_AUXILIARY.sub("", clause) or clause)[-1]
            return (
                last[0].isupper()
                and not (len(words) == 1 and _PEOPLE.search(last))
                and not is_stop_word(fold(last))
                and fold(last) not in cues.PRONOUNS | cues.ANYONE
            )
        speaker = words[: words.index("ने")] if "ने" in words else words
        # "The old say" has the same form as "Kabir says", which a known name must tell apart.
        speaker = speaker if "ने" in words or len(speaker) > 1 else []
        is_someone = (
            speaker
            and "एक" not in speaker
            and not is_stop_word(speaker[-1])
            and speaker[-1] not in cues.ANYONE
        )
        return bool(is_someone) and not cues.PRONOUNS.intersection(words)


def _is_rare_name(clause: str) -> bool:
    """Whether the speaker is only a few rare words, as an unknown Hindi name is."""
    words = written_words(clause.partition(" ने ")[0].rpartition(",")[2])
    if not 0 < len(words) <= _AUTHOR_WORDS or any(map(_COMMON_NOUN.search, words)):
        return False
    if not all(word[0].isalpha() and fold(word) not in cues.ANYONE for word in words):
        return False
    bits = weights(words)
    return min(bits) >= DETAIL and max(bits) >= _RARE_AS_A_NAME


def _says_which(words: list[str]) -> bool:
    """Whether "the report" has a year or a maker, and is not just "a report"."""
    named = [word for word in words if not is_stop_word(word)]
    return "एक" not in words and (len(named) > 1 or any(word.isdecimal() for word in named))


def _words(text: str) -> list[str]:
    return [fold(word) for word in written_words(text)]


def _author_words(names: str) -> list[str]:
    """The surname and the given names, without initials, and not the title that follows."""
    first, _, rest = names.partition(",")
    words = _words(first)[:_AUTHOR_WORDS]
    if len(words) == 1:
        words += _words(regex.split(r"[,.]", rest)[0])[: _AUTHOR_WORDS - 1]
    return [w for w in words if len(w) > 2 and not is_stop_word(w) and w not in cues.NAMES_NOBODY]
