"""Texts that a run has not seen before, so that no cache holds their sentences."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.classes import prose
from benchmarks.planted_set import PlantedSet

from milaan_engine.stories.times import IST

Record = dict[str, Any]

LIBRARY_ARTICLES, ARTICLE_WORDS = 500, 300
# One passage of this length for every `OWN_WORDS` of an essay's own.
BORROWED_WORDS, OWN_WORDS = 50, 450
OUTLETS = ("Kosi Samachar", "Nagar Patrika", "Sandhya Times")
# Model-written, after the village articles that bots make.
STUB = (
    "{name} भारत के उत्तराखण्ड राज्य के कुमाऊँ मण्डल के {district} जिले का एक गाँव है। "
    "यह गाँव जिला मुख्यालय से सड़क द्वारा जुड़ा हुआ है और तहसील के उत्तरी भाग में पड़ता है। "
    "पिछली जनगणना के अनुसार इस गाँव की कुल जनसंख्या {people} थी। "
    "यहाँ के अधिकांश निवासी खेती और पशुपालन से अपनी जीविका चलाते हैं। "
    "गाँव में एक प्राथमिक विद्यालय, एक डाकघर और एक पुराना मन्दिर भी है।"
)
DISTRICTS = ("अल्मोड़ा", "नैनीताल", "बागेश्वर", "चम्पावत", "पिथौरागढ़")


class Texts:
    def __init__(self, data: Path) -> None:
        self._chance = random.Random(8)
        self._numbers = count(1)
        essays = prose(PlantedSet(data))
        self._lines = (line.strip() for essay in essays for line in essay.splitlines())
        self.library = self.articles(LIBRARY_ARTICLES, ARTICLE_WORDS)

    def fresh(self, words: int) -> str:
        """Paragraphs of Hindi Wikipedia, none of them handed out before."""
        lines = []
        while words > 0:
            if taken := next(self._lines).split()[:words]:
                lines.append(" ".join(taken))
                words -= len(taken)
        return "\n\n".join(lines)

    def excerpt(self, text: str) -> str:
        words = text.split()
        start = self._chance.randrange(len(words) - BORROWED_WORDS)
        return " ".join(words[start : start + BORROWED_WORDS])

    def essay(self, words: int) -> str:
        """A tenth of it is copied from the library."""
        parts = []
        for _ in range(words // (OWN_WORDS + BORROWED_WORDS)):
            source = self._chance.choice(self.library)["text"]
            parts += [self.fresh(OWN_WORDS), self.excerpt(source)]
        return "\n\n".join(parts)

    def articles(self, number: int, words: int) -> list[Record]:
        return [self._record(self.fresh(words)) for _ in range(number)]

    def stories(self, number: int, words: int) -> list[Record]:
        """Of every ten, one is an earlier story with a line added, and one takes a passage."""
        texts: list[str] = []
        for at in range(number):
            if at % 10 == 4:
                texts.append(f"{texts[-3]}\n\n{self.fresh(10)}")
            elif at % 10 == 9:
                texts.append(f"{self.fresh(words - BORROWED_WORDS)}\n\n{self.excerpt(texts[-2])}")
            else:
                texts.append(self.fresh(words))
        return list(self._published(texts))

    def stubs(self, number: int) -> list[Record]:
        """They differ in two names and a number."""
        return list(self._published([self._stub() for _ in range(number)]))

    def _stub(self) -> str:
        chance = self._chance
        name = "".join(chance.choice("कगचजतदनपबमरलसह") + chance.choice("ािुेो") for _ in range(4))
        district, people = chance.choice(DISTRICTS), chance.randrange(100, 9000)
        return STUB.format(name=name, district=district, people=people)

    def _record(self, text: str) -> Record:
        return {"id": f"लेख {next(self._numbers)}", "text": text}

    def _published(self, texts: list[str]) -> Iterator[Record]:
        for text in texts:
            time = datetime(2024, 3, 9, tzinfo=IST) + timedelta(minutes=next(self._numbers))
            outlet = self._chance.choice(OUTLETS)
            yield self._record(text) | {"outlet": outlet, "published": time.isoformat()}
