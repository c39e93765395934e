"""HTML: the article of a web page, or the whole of a fragment or a saved document."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from milaan_engine.errors import MilaanError
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.compose import LONGEST_HEAD, finish, read_body
from milaan_engine.reading.css import Stylesheet
from milaan_engine.reading.plain import decode
from milaan_engine.reading.results import Reading
from milaan_engine.reading.runs import PARAGRAPH_BREAK, Body, Look, Run

# A browser takes the "<y" of "x<y" for a tag and swallows the text up to the next ">".
_NOT_A_TAG = re.compile(
    r"""<(?![!?]|/[a-z][\w:-]*\s*>|[a-z][\w:-]*+(?:(?:\s+[\w:-]++){0,2}\s*/?>"""
    r"""|(?:\s+[\w:@.-]++){1,6}\s*=\s*(?:["']|[^<>]{0,2000}>)))""",
    re.ASCII | re.IGNORECASE,
)
# Not "head": the parser leaves in it any HTML5 element that comes before the body is opened.
_NEVER_SHOWN = {"title", "script", "style", "template", "noscript", "desc", "select", "del", "xml"}
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|caption|blockquote|pre|section|article|main|hr"
    "|header|footer|nav|aside|figure|figcaption|address|center|form|details|summary|text|textarea"
)
_CHROME = "//nav|//aside|//footer|//header|//article|//main|//*[@role='navigation']"
_PICTURES = (
    "(//img/@src|//image/@*[contains(name(), 'href')])"
    "[not(ancestor::nav|ancestor::header|ancestor::footer|ancestor::aside)]"
)
_MENU_LINKS = 8
# A page with fewer links than this is someone's own, whatever its tags are called.
_SITE_LINKS = 3
_BACKDROP = re.compile(r"""url\(["']?(data:image/[^"')]+)""")
# In a record with more words than this, a picture is an illustration.
_FEW_WORDS = 150
_TEASER = re.compile(r"^(?:(?:यह|ये|इसे) भी पढ़?[ेि]|also read|read also).{0,200}$", re.I | re.M)
# Printable, so that it survives the extraction of the article.
_STAND_IN = re.compile("⸢(\\d+)⸣")


def read_html(name: str, data: bytes) -> Reading:
    """Of a feed's entry or a record, whose pictures are not read."""
    body = html_body(data)
    words = sum(len(run.text.split()) for run in body.runs)
    body.lacks_pictures = bool(body.pictures) or (body.lacks_pictures and words < _FEW_WORDS)
    body.pictures = []
    return finish(read_body(name, body))


def html_body(
    data: bytes, linked: Callable[[str], bytes | None] = lambda _: None, whole: bool = False
) -> Body:
    """`linked` gives a picture or a style sheet that was saved with the page."""
    import lxml.html

    markup = _NOT_A_TAG.sub("&lt;", decode(data)).replace("⸢", "[")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = lxml.html.document_fromstring(markup.encode() + b"<p>", parser)
    _refuse_deep_nesting(root)
    set_aside: list[Run] = []
    sheet = Stylesheet(root, linked)
    _set_aside_special_text(root, Look(), sheet, set_aside)
    text = "".join(_text(root))
    metadata: dict[str, Any] = {}
    addresses = root.xpath(_PICTURES) + _BACKDROP.findall(" ".join(root.xpath("//@style")))
    pictures = [_loaded(address, linked) for address in addresses if not _is_drawing(address)]
    framed = [*root.xpath("//iframe/@src|//frame/@src"), *filter(_is_drawing, addresses)]
    frames = [_loaded(address, linked) for address in framed]
    frames += map(str.encode, root.xpath("//iframe/@srcdoc"))
    is_web_page = not whole and _is_web_page(root)
    if is_web_page:
        own = [root] if len(root.xpath("//a[@href]")) < _SITE_LINKS else root.xpath("//textarea")
        paragraphs = [one for part in own for one in "".join(_text(part)).split("\n\n")]
        article, metadata = _article(root)
        text = "\n\n".join([article, *_left_out(paragraphs, article)]) if article else text
    text = re.sub(r" *\n *", "\n", re.sub(" +", " ", text))
    pieces = enumerate(_STAND_IN.split(text))
    runs = [set_aside[int(piece)] if place % 2 else Run(piece) for place, piece in pieces]
    body = Body(runs, list(filter(None, pictures)), metadata, None in pictures and not is_web_page)
    for frame in filter(None, frames):
        with suppress(MilaanError):
            # Like a footer, it counts only if it is long: most are advertisements and labels.
            inner = html_body(frame)
            body.runs += [PARAGRAPH_BREAK]
            body.runs += [Run(one.text, replace(one.look, in_margin=True)) for one in inner.runs]
            body.pictures += inner.pictures
    return body


def _left_out(paragraphs: list[str], article: str) -> list[str]:
    kept = "".join(article.split())
    long = (words for one in paragraphs if len(words := one.split()) > LONGEST_HEAD)
    return [" ".join(words) for words in long if "".join(words[:8]) not in kept]


def _is_drawing(address: str) -> bool:
    return address.endswith(".svg") or address.startswith("data:image/svg")


def _loaded(address: str, linked: Callable[[str], bytes | None]) -> bytes | None:
    if address.startswith("data:"):
        kind, _, content = unquote(address).partition(",")
        with suppress(ValueError):
            return base64.b64decode(content) if kind.endswith("base64") else content.encode()
    return linked(address) if address else b""


def _refuse_deep_nesting(root: Any) -> None:
    level = [root]
    for _ in range(limits.NESTING):
        level = [child for element in level for child in element]
    if level:
        raise limits.exceeded("{most:,} levels of nesting", limits.NESTING)


def _set_aside_special_text(element: Any, look: Look, sheet: Stylesheet, runs: list[Run]) -> None:
    """Put numbered stand-ins in place of text that is hidden or in a legacy font."""

    def stand_in(text: str | None) -> str | None:
        if not (text and text.strip() and (look.unseen or legacy.is_legacy_font(look.font))):
            return text
        runs.append(Run(re.sub(r"\s+", " ", text), look))
        return f"⸢{len(runs) - 1}⸣"

    if element.tag in _NEVER_SHOWN or not isinstance(element.tag, str):
        return
    look = sheet.look_of(element, look)
    # Pages hide themselves until their scripts have run.
    if element.tag in ("html", "body"):
        look = replace(look, hidden=False)
    # The extraction of the article would drop a hidden word's stand-in along with hidden menus.
    if look.unseen and element.tag in ("span", "font"):
        element.attrib.clear()
    if (text := stand_in(element.text)) != element.text:
        element.text = text
    for child in element:
        _set_aside_special_text(child, look, sheet, runs)
        if (tail := stand_in(child.tail)) != child.tail:
            child.tail = tail


def _text(element: Any, keep_lines: bool = False) -> Iterator[str]:
    if element.tag in _NEVER_SHOWN or not isinstance(element.tag, str):
        return
    keep_lines |= element.tag == "pre"
    white_space = r"[ \t]+" if keep_lines else r"[ \t\n]+"
    edge = "\n\n" if _BLOCK.fullmatch(element.tag) else ""
    yield "\n" if element.tag == "br" else edge
    if element.tag == "input" and element.get("type", "text") == "text":
        yield f" {element.get('value', '')} "
    yield re.sub(white_space, " ", element.text or "")
    for child in element:
        yield from _text(child, keep_lines)
        yield re.sub(white_space, " ", child.tail or "")
    yield edge


def _is_web_page(root: Any) -> bool:
    """A student's own HTML has no menus, and none of it may be mistaken for one."""
    bare_links = "//a[@href][normalize-space(..) = normalize-space(.)]"
    menus = "//*[contains(@class, 'menu') or contains(@id, 'menu') or contains(@class, 'nav')]"
    return bool(root.xpath(f"{_CHROME}|{menus}")) or len(root.xpath(bare_links)) >= _MENU_LINKS


def _article(root: Any) -> tuple[str, dict[str, Any]]:
    import trafilatura

    page = trafilatura.bare_extraction(
        root,
        include_comments=False,
        with_metadata=True,
        # The extensive search guesses a date from any year that the text mentions.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if not isinstance(page, trafilatura.settings.Document):
        return "", {}
    found = {
        "title": page.title,
        "author": page.author,
        "outlet": page.sitename,
        "published": page.date,
        "url": page.url,
    }
    metadata = {key: value for key, value in found.items() if value and "⸢" not in value}
    return _TEASER.sub("", page.text or "").replace("\n", "\n\n"), metadata
