"""From a scorer's name to the scorer."""

from functools import lru_cache

from milaan_engine.scorers import DEFAULT, Scorer
from milaan_engine.scorers.names import ScorerName, parse_name, require_papers_extra


def load_scorer(name: str = DEFAULT) -> Scorer:
    """Load a scorer once a process. A MilaanError says what is wrong or missing."""
    return _load(parse_name(name))


@lru_cache(maxsize=8)
def _load(name: ScorerName) -> Scorer:
    # Imported late: each side loads large libraries that the other does not need.
    if name.system == DEFAULT:
        from milaan_engine.scorers.default import DefaultScorer

        return DefaultScorer()
    require_papers_extra()
    from milaan_engine.scorers.papers.loading import load_paper_scorer

    return load_paper_scorer(name)
