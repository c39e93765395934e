"""Sample files, made on the spot where they are not in tests/files. The texts are model-written."""

import io
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import regex

from milaan_engine.reading import Failure, Reading, read_bytes

FILES = Path(__file__).parents[1] / "files"
ESSAY = (FILES / "essay.txt").read_text(encoding="utf-8")
PARAGRAPHS = ESSAY.strip().split("\n\n")
ENGLISH = "The monsoon reaches the coast in June, and the farmers wait for it with their seed."
KRUTI_DEV = "ikuh thou dk vk/kkj gS] fQj Hkh ge izfrfnu bls O;FkZ cgkrs gSaA"
KRUTI_DEV_READING = "पानी जीवन का आधार है, फिर भी हम प्रतिदिन इसे व्यर्थ बहाते हैं।"

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OOXML = "http://schemas.openxmlformats.org"


def sample(name):
    return (FILES / name).read_bytes()


def read(name, data=None):
    [outcome] = read_bytes(name, sample(name) if data is None else _bytes(data))
    assert isinstance(outcome, Reading), outcome
    return outcome


def refusal(name, data):
    [outcome] = read_bytes(name, _bytes(data))
    assert isinstance(outcome, Failure), outcome
    return outcome


def words(text):
    return regex.findall(r"[\p{L}\p{M}\d]+", unicodedata.normalize("NFD", text))


def recall(text, truth, run=1):
    """The share of the truth's runs of words that the text holds."""
    got, wanted = (
        Counter(zip(*(words(one)[skip:] for skip in range(run)), strict=False))
        for one in (text, truth)
    )
    return (got & wanted).total() / wanted.total()


def zipped(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return packed.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def docx(body, parts=None):
    document = f"<w:document {W}><w:body>{body}</w:body></w:document>"
    return _package("word/document.xml", {"word/document.xml": document, **(parts or {})})


def xlsx(rows, more=None):
    def cell(value):
        if isinstance(value, int):
            return f"<c><v>{value}</v></c>"
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'

    cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    cells = f"<sheetData>{cells}</sheetData>"
    names = f'xmlns="{OOXML}/spreadsheetml/2006/main"'
    links = f'xmlns:r="{OOXML}/officeDocument/2006/relationships"'
    sheets = '<sheets><sheet name="Form" sheetId="1" r:id="rId1"/></sheets>'
    parts = {
        "xl/workbook.xml": f"<workbook {names} {links}>{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet {names}>{cells}</worksheet>",
    }
    return _package("xl/workbook.xml", parts | (more or {}))


def pdf(*pages, note=None):
    """A PDF in Helvetica, from each page's content stream, and an annotation's entries."""
    notes = f"/Annots[<</Type/Annot/Rect[60 300 500 600]{note}>>]" if note else ""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for index, content in enumerate(pages):
        resources = "<</Font<</F 3 0 R>>/ExtGState<</Clear<</ca 0>>>>>>"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{resources}"
            f"/Contents {5 + 2 * index} 0 R{notes}>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("cp1252")


def line(text, x=60, y=700, state="", size=11):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def merged(*documents):
    import pypdfium2

    whole = pypdfium2.PdfDocument.new()
    for document in documents:
        whole.import_pages(pypdfium2.PdfDocument(document))
    saved = io.BytesIO()
    whole.save(saved)
    return saved.getvalue()


def saved(picture, kind="PNG"):
    data = io.BytesIO()
    picture.save(data, kind)
    return data.getvalue()


def scribble():
    """A page of wavy strokes in rows, which OCR can no more read than handwriting."""
    import random

    from PIL import Image, ImageDraw

    chance = random.Random(1)
    page = Image.new("L", (900, 500), "white")
    for top in range(60, 440, 70):
        for left in range(50, 800, 130):
            stroke = [(left + step * 7, top + chance.randrange(30)) for step in range(14)]
            ImageDraw.Draw(page).line(stroke, "black", 2)
    return page


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _package(main, parts):
    fixed = {"[Content_Types].xml": "<Types/>", "_rels/.rels": _relation("officeDocument", main)}
    return zipped(fixed | parts)


def _relation(kind, target):
    return (
        f'<Relationships xmlns="{OOXML}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{OOXML}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )
