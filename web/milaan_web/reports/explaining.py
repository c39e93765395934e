"""Why a passage is a match, in plain words. It quotes the checked text, never the source."""

from milaan_engine.report import percent
from milaan_store.reports.evidence import Evidence
from milaan_web.translations import gettext

# A passage is a summary of a stretch that is this many times as long.
SUMMARY_RATIO = 1.8
# Where either side has less of the other's details, the report does not call the two close.
CLOSE_COVER = 1 / 3


def why(evidence: Evidence) -> str:
    """Empty for a match of release 0.1.0, which stored no reason."""
    match = evidence.match
    if match.basis is None:
        return ""
    words = evidence.report.words_in(match.start, match.end)
    said = [gettext("This is part of a longer match.")] if evidence.words < words else []
    if evidence.is_lone:
        said += [_sentence(evidence), _details(evidence), _lone(evidence)]
    elif match.basis == "copy":
        said += [gettext("%(n)s words in a row follow the source's own wording.", n=f"{words:,}")]
        said += [_copied(evidence)]
    elif match.basis == "passage":
        said += [_retelling(evidence, words), _copied(evidence), _cover(evidence)]
        said += [_details(evidence)]
    elif match.basis == "mosaic":
        said += [_sentence(evidence), _details(evidence), _mosaic(evidence)]
    else:
        said += [_sentence(evidence), _details(evidence)]
    return " ".join(filter(None, said))


def why_lone_sentences_do_not_count() -> str:
    return gettext(
        "Each says what a source says, but stands alone, as a well-known fact does. "
        "An honest writer could have written it."
    )


def _retelling(evidence: Evidence, words: int) -> str:
    theirs = evidence.whole_match.source_words
    if theirs is None:
        return gettext("%(n)s words here retell one stretch of the source.", n=f"{words:,}")
    lengths = {"n": f"{words:,}", "theirs": f"{theirs:,}"}
    if theirs >= SUMMARY_RATIO * words:
        return gettext(
            "%(n)s words here sum up one %(theirs)s-word stretch of the source.", **lengths
        )
    if evidence.match.kind == "translated":
        return gettext(
            "%(n)s words here put one %(theirs)s-word stretch of the source into another language.",
            **lengths,
        )
    return gettext("%(n)s words here retell one %(theirs)s-word stretch of the source.", **lengths)


def _cover(evidence: Evidence) -> str:
    cover, source_cover = evidence.match.cover or 0, evidence.match.source_cover or 0
    shares = gettext(
        "%(cover)s of the details here are in that stretch, and %(source_cover)s of its details "
        "are here.",
        cover=f"{percent(cover)}%",
        source_cover=f"{percent(source_cover)}%",
    )
    if min(cover, source_cover) < CLOSE_COVER:
        meaning = gettext("That is a loose fit: see whether the details are common knowledge.")
    else:
        meaning = gettext("Someone writing independently seldom keeps so close to one stretch.")
    return f"{shares} {meaning}"


def _details(evidence: Evidence) -> str:
    named = ", ".join(f"“{word}”" for word in evidence.details)
    return gettext("Among the shared details: %(details)s.", details=named) if named else ""


def _copied(evidence: Evidence) -> str:
    report, passage = evidence.report, evidence.passage
    words = sum(
        report.words_in(max(pair.start, passage.start), min(pair.end, passage.end))
        for pair in report.pairs_in(passage)
        if pair.kind == "copied"
    )
    is_some = 0 < words < evidence.words
    return gettext("%(n)s of them are copied.", n=f"{words:,}") if is_some else ""


def _sentence(evidence: Evidence) -> str:
    if (sentences := len(evidence.match.sentence_pairs or ())) > 1:
        return gettext(
            "%(n)s sentences in a row each follow a sentence from one place in the source.",
            n=sentences,
        )
    if evidence.match.kind == "copied":
        return gettext("This has the wording of a sentence in the source.")
    if evidence.match.kind == "translated":
        return gettext("This says in another language what a sentence in the source says.")
    return gettext("This closely follows a sentence in the source.")


def _mosaic(evidence: Evidence) -> str:
    pieces = evidence.report.matches_by_source[evidence.match.source]
    if pieces < 2:
        return gettext("Other sentences of this document follow the same source.")
    return gettext(
        "It is one of %(n)s pieces of this document that follow that source. "
        "One could be chance; together they are unlikely to be.",
        n=pieces,
    )


def _lone(evidence: Evidence) -> str:
    alone = gettext("It stands alone, and an honest writer could have written it.")
    if evidence.is_counted:
        return f"{alone} {gettext('The reviewer chose to count such sentences.')}"
    return f"{alone} {gettext('So it is not counted.')}"
