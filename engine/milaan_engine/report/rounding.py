"""Shares as whole percentages."""

from collections.abc import Sequence


def percent(share: float) -> int:
    """A share as it is shown. Only none is 0 and only all is 100."""
    if share <= 0 or share >= 1:
        return round(share * 100)
    return min(99, max(1, round(share * 100)))


def percents(shares: Sequence[float], total: float) -> list[int]:
    """The parts of a total, by their largest remainders, so that they add up to its `percent`."""
    whole = [int(share * 100 + 1e-9) for share in shares]
    some = [at for at, share in enumerate(shares) if share > 0]
    some.sort(key=lambda at: whole[at] - shares[at] * 100)
    for at in some[: max(0, percent(total) - sum(whole))]:
        whole[at] += 1
    return whole
