from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import generate_po

from milaan_web.translations import PACKAGE, merged_catalogue

SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
KEYWORDS = {**DEFAULT_KEYWORDS, "lazy_gettext": None, "lazy_ngettext": (1, 2)}


def test_every_message_has_its_hindi():
    hindi, missing = merged_catalogue(), Catalog(locale="hi")
    options = {"**.html": {"silent": "false"}}
    found = list(extract_from_dir(PACKAGE, SOURCES, options, KEYWORDS))
    for path, _, message, _, context in found:
        entry = hindi.get(message, context)
        if not (entry and entry.string and all(entry.string) and not entry.fuzzy):
            missing.add(message, locations=[(path, None)], context=context)
    assert len(found) > 50
    report = "".join(generate_po(missing, omit_header=True, width=0))
    assert not len(missing), f"Add these to the feature's hi.po:\n{report}"


def test_translations_keep_their_placeholders():
    assert list(merged_catalogue().check()) == []
