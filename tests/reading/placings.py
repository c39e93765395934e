"""Every format, and every way of placing a paragraph in it beside typed text."""

import base64
import io
import json
import textwrap
from dataclasses import dataclass
from email.message import EmailMessage

from PIL import Image, ImageFilter, ImageOps
from tests.reading.samples import OOXML, W, docx, line, pdf, run, saved, xlsx, zipped

A = f'xmlns:a="{OOXML}/drawingml/2006/main"'
R = f'xmlns:r="{OOXML}/officeDocument/2006/relationships"'
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "draw", "style", "table", "xlink")
)


@dataclass
class Case:
    copied: str
    # In Latin letters, for the PDFs that are written by hand.
    english: str
    typed: str
    picture: Image.Image
    print_pdf: object
    # Gives a picture of each word.
    words: object

    @property
    def png(self):
        return saved(self.picture)

    @property
    def img(self):
        return img(self.picture)

    @property
    def strips(self):
        """The picture cut between its lines."""
        width, height = self.picture.size
        return [self.picture.crop((0, top, width, top + 48)) for top in range(0, height, 48)]


def img(picture):
    data = base64.b64encode(saved(picture)).decode()
    return f'<img style="display:block;width:500px" src="data:image/png;base64,{data}">'


def relations(*links):
    each = (
        f'<Relationship Id="r{n}" Type="{OOXML}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links)
    )
    return f"<Relationships>{''.join(each)}</Relationships>"


def p(text, properties=""):
    return f"<w:p>{run(text, properties)}</w:p>"


def word(case, body="", kind=None, name=None, content=None):
    parts = {"word/_rels/document.xml.rels": relations((kind, name)), f"word/{name}": content}
    return docx(p(case.typed) + body, parts if kind else None)


def shape(text, properties=""):
    return f"<a:sp {A}><a:p><a:r>{properties}<a:t>{text}</a:t></a:r></a:p></a:sp>"


def pptx(shapes, kind=None, name=None, content=None):
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f'<d {R}><sldIdLst><sldId id="9" r:id="r0"/></sldIdLst></d>',
        "ppt/_rels/presentation.xml.rels": relations(("slide", "slides/slide1.xml")),
        "ppt/slides/slide1.xml": f"<sld><cSld>{shapes}</cSld></sld>",
    }
    if kind:
        parts["ppt/slides/_rels/slide1.xml.rels"] = relations((kind, f"../{name}"))
        parts[f"ppt/{name}"] = content
    return zipped(parts)


def odf(case, body, kind="text", styles="", parts=None):
    body = f"<office:{kind}><text:p>{case.typed}</text:p>{body}</office:{kind}>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:c {ODF}><office:body>{body}</office:body></office:c>",
            "styles.xml": f"<office:s {ODF}>{styles}</office:s>",
            **(parts or {}),
        }
    )


def rtf(*parts):
    text = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in "\\par ".join(parts))
    return f"{{\\rtf1 {text}}}"


def epub(chapter, parts=None):
    book = '<p><item id="c" href="text/c%201.xhtml"/><itemref idref="c"/></p>'
    container = '<c><rootfile full-path="book/a.opf"/></c>'
    fixed = {"mimetype": "application/epub+zip", "META-INF/container.xml": container}
    return zipped(fixed | {"book/a.opf": book, "book/text/c 1.xhtml": chapter, **(parts or {})})


def mail(text, subtype="plain", related=None, attached=None):
    message = EmailMessage()
    message["From"] = "Ravi <ravi@school.example>"
    message.set_content(text, subtype, cte="quoted-printable")
    if related:
        message.add_related(related, "image", "png", cid="<shot>")
    for name, data in (attached or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def subtitles(text):
    cues = enumerate(textwrap.wrap(text, 40), 1)
    return "".join(f"{n}\n00:{n:02}:00,000 --> 00:{n:02}:09,000\n<i>{c}</i>\n\n" for n, c in cues)


def outlines(text):
    from matplotlib.textpath import TextPath

    rows = enumerate(textwrap.wrap(text, 60))
    loops = [o for n, row in rows for o in TextPath((60, 600 - 20 * n), row, 12).to_polygons()]
    points = (f"{x:.1f} {y:.1f} {'l' if n else 'm'}" for o in loops for n, (x, y) in enumerate(o))
    return " ".join(points) + " f\n"


def without_text_for(document, font):
    """As a writer does that maps none of a font's glyphs to letters."""
    start = document.index(b"/ToUnicode", document.rindex(font))
    return document[:start] + b"/NoUnicode" + document[start + 10 :]


def flat_package(data):
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = "".join(
            f'<pkg:part pkg:name="/{name}"><pkg:xmlData>{package.read(name).decode()}'
            "</pkg:xmlData></pkg:part>"
            for name in package.namelist()
        )
    return f'<?xml version="1.0"?><pkg:package xmlns:pkg="urn:p">{parts}</pkg:package>'


_NAME = line("Ravi Jha, class nine, holiday homework on a place in the town")
_FRAME = '<draw:frame><draw:image xlink:href="Pictures/a.png"/></draw:frame>'

TYPED = {
    "plain.txt": lambda c: f"{c.typed}\n{c.copied}",
    "mojibake.txt": lambda c: f"{c.typed}\n{c.copied.encode().decode('latin-1')}",
    "ansi.txt": lambda c: f"{c.english}\n{c.copied}".encode("cp1252", "replace"),
    "base64.txt": lambda c: f"{c.typed}\n".encode() + base64.encodebytes(c.copied.encode()),
    "markup.jsonl": lambda c: json.dumps({"text": c.copied.replace(" ", "<br>&nbsp;")}),
    "second answer.csv": lambda c: f'Name,Q1,Q2 (title)\nRavi,"{c.typed}","{c.copied}"',
    "cues.srt": lambda c: subtitles(c.copied),
    "cues.vtt": lambda c: "WEBVTT\n\n" + subtitles(c.copied).replace(",000", ".000"),
    "field.html": lambda c: f"<p>{c.typed}</p><textarea>{c.copied}</textarea>",
    "drawing.html": lambda c: f"<p>{c.typed}</p><svg><text>{c.copied}</text></svg>",
    "picture elsewhere.html": lambda c: "<p>Ravi Jha, class 9</p><img src=answer.png>",
    "linked picture.html": lambda c: f"<p>{c.typed * 5}</p><img src=answer.png>",
    "frame.html": lambda c: f'<p>{c.typed}</p><iframe srcdoc="{c.copied}"></iframe>',
    "svg.html": lambda c: f'{c.typed}<img src="data:image/svg+xml,<text>{c.copied}</text>">',
    "own aside.html": lambda c: f"<main><p>{c.typed * 3}</p></main><aside>{c.copied}</aside>",
    "escaped.jsonl": lambda c: json.dumps({"text": c.copied.replace(" ", "&lt;/b&gt; ")}),
    "chart.pptx": lambda c: pptx(shape(c.typed), "chart", "c.xml", shape(c.copied)),
    "box.xlsx": lambda c: xlsx([["text"], [c.typed]], {"xl/drawings/d1.xml": shape(c.copied)}),
    "turned.pdf": lambda c: c.print_pdf(
        f"{c.typed}<p style='margin-top:250px;width:400px;rotate:-90deg'>{c.copied}</p>"
    ),
    "page.mhtml": lambda c: mail(f"<p>{c.copied}</p>", "html"),
    "page.doc": lambda c: mail(f"<p>{c.copied}</p>", "html"),
    "letter.eml": lambda c: mail(c.copied, attached={"a.docx": word(c)}),
    "attached.eml": lambda c: mail("Sir, my essay.", attached={"a.docx": docx(p(c.copied))}),
    "chapter.epub": lambda c: epub(f"<header>{c.copied}</header><p>{c.typed}</p>"),
    "table.docx": lambda c: word(c, f"<w:tbl><w:tr><w:tc>{p(c.copied)}</w:tc></w:tr></w:tbl>"),
    "box.docx": lambda c: word(c, f"<w:p><w:txbxContent>{p(c.copied)}</w:txbxContent></w:p>"),
    "header.docx": lambda c: word(c, "", "header", "h.xml", f"<w:hdr {W}>{p(c.copied)}</w:hdr>"),
    "smartart.docx": lambda c: word(c, "", "diagramData", "d.xml", shape(c.copied)),
    "hindi size.docx": lambda c: word(c, p(c.copied, '<w:sz w:val="2"/><w:szCs w:val="24"/>')),
    "web page.docx": lambda c: word(
        c, f'<w:altChunk {R} r:id="r0"/>', "aFChunk", "a.mht", mail(c.copied, "html")
    ),
    "metafile.docx": lambda c: word(c, "", "image", "media/a.emf", c.copied.encode("utf-16") * 9),
    "2003.doc": lambda c: (
        f'<?xml version="1.0"?><w:wordDocument {W}><w:body>{p(c.copied)}</w:body></w:wordDocument>'
    ),
    "flat.xml": lambda c: flat_package(docx(p(c.copied))),
    "footer.odt": lambda c: odf(
        c,
        "",
        styles=f"<office:master-styles><style:master-page><style:footer><text:p>{c.copied}"
        "</text:p></style:footer></style:master-page></office:master-styles>",
    ),
    "slide.odp": lambda c: odf(c, f"<text:p>{c.copied}</text:p>", "presentation"),
    "header.rtf": lambda c: rtf(f"{{\\header {c.copied}}}", c.typed),
    "hindi size.rtf": lambda c: rtf(c.typed, f"{{\\afs24\\fs2 {c.copied}}}"),
    "slide.pptx": lambda c: pptx(shape(c.typed) + shape(c.copied)),
    "smartart.pptx": lambda c: pptx(shape(c.typed), "diagramData", "d.xml", shape(c.copied)),
    "notes.pptx": lambda c: pptx(shape(c.typed), "notesSlide", "n.xml", shape(c.copied)),
    "white on colour.pdf": lambda c: c.print_pdf(
        f"{c.typed}<p style='color:white;background:teal'>{c.copied}</p>"
    ),
    "english field.pdf": lambda c: pdf(_NAME, note=f"/Subtype/Widget/FT/Tx/V({c.english})"),
    "english text box.pdf": lambda c: pdf(_NAME, note=f"/Subtype/FreeText/Contents({c.english})"),
}

DRAWN = {
    "photo.webp": lambda c: saved(c.picture, "WEBP"),
    "picture.html": lambda c: f"<p>{c.typed}</p>{c.img}",
    "picture.eml": lambda c: mail(f"<p>{c.typed}</p><img src=cid:shot>", "html", c.png),
    "picture.epub": lambda c: epub(f"{c.typed}<img src='../a.png'/>", {"book/a.png": c.png}),
    "picture.docx": lambda c: word(c, "", "image", "media/a.png", c.png),
    "header picture.docx": lambda c: docx(
        p(c.typed),
        {
            "word/_rels/document.xml.rels": relations(("header", "h.xml")),
            "word/_rels/h.xml.rels": relations(("image", "media/a.png")),
            "word/media/a.png": c.png,
        },
    ),
    "picture.md": lambda c: f"{c.typed}\n![]({c.img.split(chr(34))[3]})",
    "red on green.png": lambda c: saved(
        ImageOps.colorize(ImageOps.autocontrast(c.picture.convert("L")), "#e22", "#0a9030")
    ),
    "watermark.pdf": lambda c: c.print_pdf(
        f"{c.typed}<p>{c.copied}</p>"
        "<p style='position:fixed;top:0;font-size:110px;color:#0002;rotate:-30deg'>DRAFT COPY"
    ),
    "blurred.docx": lambda c: word(
        c, "", "image", "media/a.png", saved(c.picture.filter(ImageFilter.GaussianBlur(2.5)))
    ),
    "lines.docx": lambda c: docx(
        p(c.typed), {f"word/media/{n}.png": saved(one) for n, one in enumerate(c.strips)}
    ),
    "words.docx": lambda c: docx(
        p(c.typed), {f"word/media/{n}.png": saved(one) for n, one in enumerate(c.words())}
    ),
    "picture.odt": lambda c: odf(c, _FRAME, parts={"Pictures/a.png": c.png}),
    "picture.rtf": lambda c: rtf(c.typed, f"{{\\*\\shppict{{\\pict\\pngblip {c.png.hex()}}}}}"),
    "picture.pptx": lambda c: pptx(shape(c.typed), "image", "media/a.png", c.png),
    "picture.pdf": lambda c: c.print_pdf(f"{c.img}<p>{c.typed}</p>"),
    "lines.pdf": lambda c: c.print_pdf(f"<p>{c.typed}</p>" + "".join(map(img, c.strips))),
    "picture over text.pdf": lambda c: c.print_pdf(
        f"<p>{c.typed}</p><div style='position:absolute'>{c.img}</div>{c.english[:60]}"
    ),
    "unmapped font.pdf": lambda c: without_text_for(
        c.print_pdf(f"<p>{c.english}</p><p style='font-family:Noto Serif Devanagari'>{c.copied}"),
        b"NotoSerifDevanagari",
    ),
    "english outlines.pdf": lambda c: pdf(_NAME + outlines(c.english)),
}
