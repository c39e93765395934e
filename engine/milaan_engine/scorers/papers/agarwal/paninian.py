"""From a UD tree (version 1 or 2) to content words with Paninian relations and chunks."""

from dataclasses import dataclass, field
from typing import Literal

from milaan_engine.languages.hindi import is_devanagari
from milaan_engine.results import Span
from milaan_engine.scorers.papers.tokens import Token, Tree
from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded

Category = Literal["verb", "noun", "adjective", "adverb"]
Side = Literal["parent", "child"]

_CATEGORIES: dict[str, Category] = {
    "VERB": "verb",
    "NOUN": "noun",
    "PROPN": "noun",
    "X": "noun",
    "ADJ": "adjective",
    "NUM": "adjective",
    "ADV": "adverb",
}
_BY_DEPREL = {
    "root": "main",
    "nsubj": "k1",
    "csubj": "k1",
    "obl:agent": "k1",
    "nsubjpass": "k2",
    "nsubj:pass": "k2",
    "dobj": "k2",
    "obj": "k2",
    "ccomp": "k2",
    "iobj": "k4",
    "obl:tmod": "k7t",
    "nmod:poss": "r6",
    "compound:lvc": "pof",
    "compound": "nmod",
    "flat": "nmod",
    "name": "nmod",
    "appos": "nmod",
    "amod": "nmod__adj",
    "nummod": "nmod__adj",
    "det": "nmod__adj",
    "acl": "nmod__relc",
    "advcl": "vmod",
    "xcomp": "vmod",
    "advmod": "adv",
    "conj": "ccof",
}
_POSTPOSITIONS = {
    "k1": "ने द्वारा",
    "k3": "से ज़रिए",
    "k4": "को",
    "k7": "में पर",
    "k7t": "बाद पहले दौरान तक",
    "r6": "का के की",
    "rt": "लिए हेतु वास्ते",
    "rh": "कारण वजह चलते",
    "rd": "ओर तरफ प्रति",
    "ras": "साथ सहित समेत",
}
_BY_POSTPOSITION = {
    word: label for label, words in _POSTPOSITIONS.items() for word in folded(words)
}
RELATIONS = sorted({*_BY_DEPREL.values(), *_POSTPOSITIONS, "k4a", "mod"})
_WITHIN_CHUNK = ("nmod", "nmod__adj")
_LIGHT_VERBS = folded("कर हो है था दे ले जा रह आ लग")
_FUNCTION_DEPRELS = ("aux", "auxpass", "cop", "case", "mark", "fixed")


@dataclass(frozen=True, slots=True)
class Edge:
    """A way from one word to `other`, which is its parent or its child."""

    other: int
    relation: str
    side: Side


@dataclass(slots=True)
class Word:
    """A content word. `parent`, `chunk` (its head) and edges index the sentence's words."""

    span: Span
    form: str
    lemma: str
    category: Category
    parent: int | None
    relation: str
    chunk: int = 0
    edges: list[Edge] = field(default_factory=list)

    @property
    def is_light(self) -> bool:
        """A verb such as करना holds a sentence together, but says little of what it is about."""
        return self.category == "verb" and self.lemma in _LIGHT_VERBS


Sentence = list[Word]


def to_paninian(tree: Tree, lift_conjuncts: bool = False) -> Sentence:
    """With `lift_conjuncts`, a ccof word takes the parent and relation of its coordination."""
    categories = {i: kind for i, token in enumerate(tree) if (kind := _category(token))}
    if not categories:
        categories = {i: "noun" for i, token in enumerate(tree) if token.is_word}
    places = {i: place for place, i in enumerate(categories)}
    markers = _markers(tree)
    sentence = []
    for i, category in categories.items():
        attached = i
        while lift_conjuncts and tree[attached].deprel == "conj" and tree[attached].head >= 0:
            attached = tree[attached].head
        head = tree[attached].head
        while head >= 0 and head not in places:
            head = tree[head].head
        token = tree[i]
        relation = _relation(tree, attached, markers.get(attached))
        lemma = _lemma(token, category)
        sentence.append(Word(token.span, token.fold, lemma, category, places.get(head), relation))
    _join(sentence)
    return sentence


def verb_root(lemma: str) -> str:
    """Treebanks and WordNet differ on whether a verb's lemma is उड़ or उड़ना."""
    return lemma.removesuffix("ना") if len(lemma) > 3 or lemma == "आना" else lemma


def _lemma(token: Token, category: Category) -> str:
    if not is_devanagari(token.fold):
        return stem(token.fold)
    return verb_root(fold(token.lemma)) if category == "verb" else fold(token.lemma)


def _category(token: Token) -> Category | None:
    if not token.is_word:
        return None
    if token.fold[0].isalpha() and not is_devanagari(token.fold):
        return None if is_stop_word(token.fold) else "noun"  # A Hindi tagger only guesses here.
    if token.deprel.split(":")[0] in _FUNCTION_DEPRELS:
        return None
    if is_stop_word(token.fold) and token.upos != "VERB":
        return None
    return _CATEGORIES.get(token.upos)


def _markers(tree: Tree) -> dict[int, str]:
    """The relation that each word's last postposition stands for: in के लिए, that of लिए."""
    markers = {}
    for token in tree:
        if token.upos != "ADP" or token.head < 0:
            continue
        head = tree[token.head].head if token.deprel == "fixed" else token.head
        markers[head] = _BY_POSTPOSITION.get(token.fold, "k7")
        # In राम और श्याम ने, the postposition marks the whole coordination.
        if tree[head].deprel == "conj":
            markers.setdefault(tree[head].head, markers[head])
    return markers


def _relation(tree: Tree, i: int, marker: str | None) -> str:
    token = tree[i]
    if token.head < 0:
        return "main"
    base = token.deprel.split(":")[0]
    under_verb = tree[token.head].upos == "VERB"
    label = _BY_DEPREL.get(token.deprel) or _BY_DEPREL.get(base)
    if marker == "k1" and label != "ccof":
        return "k1"
    if label == "k1" and marker == "k4":
        return "k4a"
    if base == "compound" and under_verb:
        return "pof"
    if label is None and base in ("nmod", "obl"):
        return marker or ("k7t" if under_verb else "nmod")
    return label or "mod"


def _join(sentence: Sentence) -> None:
    """Fill in the edges and chunks."""

    def add_edge(parent: int, child: int, relation: str) -> None:
        sentence[child].edges.append(Edge(parent, relation, "parent"))
        sentence[parent].edges.append(Edge(child, relation, "child"))

    for i, word in enumerate(sentence):
        head = i
        while sentence[head].relation in _WITHIN_CHUNK:
            above = sentence[head].parent
            if above is None or above < head:  # A chunk's head is its last word.
                break
            head = above
        word.chunk = head
        if word.parent is not None:
            add_edge(word.parent, i, word.relation)
    for i, word in enumerate(sentence):
        if word.relation == "k2" and word.category == "noun" and word.parent is not None:
            # In पियूष को पढ़ते हुए देखा, the object of seeing is the doer of reading.
            for j in range(i + 1, word.parent):
                verb = sentence[j]
                if (verb.parent, verb.relation, verb.category) == (word.parent, "vmod", "verb"):
                    add_edge(j, i, "k1")
