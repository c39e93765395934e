"""Hindi for the whole interface: each feature's `hi.po`, merged when first needed."""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask_babel import Domain, get_locale

PACKAGE = Path(__file__).parent


def merged_catalogue() -> Catalog:
    merged = Catalog(locale="hi", fuzzy=False)
    for path in sorted(PACKAGE.rglob("hi.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale="hi", abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    return merged


@cache
def _hindi() -> Translations:
    compiled = BytesIO()
    write_mo(compiled, merged_catalogue())
    compiled.seek(0)
    return Translations(compiled)


class MergedDomain(Domain):
    """Compiles in memory, so that there is no build step and no `.mo` file to go stale."""

    def get_translations(self) -> NullTranslations:
        return _hindi() if str(get_locale()) == "hi" else NullTranslations()
