"""Small dumps in MediaWiki's export format. The articles are model-written."""

import bz2
from xml.sax.saxutils import escape

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="hi">
<siteinfo><sitename>विकि</sitename><base>https://wiki.example/wiki/Main</base><namespaces>
<namespace key="6">चित्र</namespace><namespace key="14">श्रेणी</namespace>
</namespaces></siteinfo>"""


def page(title, wikitext, revision=1, namespace=0, extra=""):
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>9</id>{extra}<revision>"
        f"<id>{revision}</id><contributor><id>7</id></contributor>"
        f"<text>{escape(wikitext)}</text></revision></page>"
    )


def xml_of(pages):
    return f"{HEAD}{''.join(pages)}</mediawiki>".encode()


def dump_of(pages):
    return bz2.compress(xml_of(pages))
