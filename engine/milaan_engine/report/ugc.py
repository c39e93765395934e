"""Regulations 7 and 8 of the UGC's 2018 regulations on academic integrity."""

from bisect import bisect_left

from milaan_engine.report.choices import Exclusions

# The highest similarity of levels 0, 1 and 2; above the last is level 3.
LEVEL_LIMITS = (0.1, 0.4, 0.6)
# The note to regulation 7 leaves out "up to fourteen consecutive words".
LONGEST_COINCIDENCE = 14

UGC = Exclusions(
    cited_quotations=True,
    references=True,
    acknowledgements=True,
    front_matter=True,
    equations=True,
    min_words=LONGEST_COINCIDENCE + 1,
)


def ugc_level(similarity: float) -> int:
    """Level 0 to 3, by the unrounded figure."""
    return bisect_left(LEVEL_LIMITS, similarity)


def ugc_percent(similarity: float) -> float:
    """To one decimal, and never rounded down into the level below, or to none or all."""
    tenths = round(similarity * 1000)
    if any(similarity > limit and tenths == round(limit * 1000) for limit in (0, *LEVEL_LIMITS)):
        tenths += 1
    return min(tenths, 1000 if similarity >= 1 else 999) / 10
