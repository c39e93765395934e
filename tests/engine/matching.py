from milaan_engine.check import Scope, check
from milaan_engine.errors import MilaanError
from milaan_engine.report import measure
from milaan_engine.search.analysis import analyse
from milaan_engine.search.index import Index


def findings_for(texts, sources, scorer=None, are_peers=False):
    """A source's key is its position."""
    index = Index()
    index.add(enumerate(analyse(sources)))
    scopes = [[Scope(index, index.keys(), are_peers)]] * len(texts)
    return check(texts, scopes, lambda keys: {key: sources[key] for key in keys}, scorer)


def matches_in(text, sources, scorer=None):
    (findings,) = findings_for([text], sources, scorer)
    if isinstance(findings, MilaanError):
        raise findings
    return findings.matches


def similarity(text, sources, are_peers=False):
    (findings,) = findings_for([text], sources, are_peers=are_peers)
    return measure(text, findings.matches).similarity
