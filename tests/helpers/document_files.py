"""Writes small PDF and Word files."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

from pdfminer.fontmetrics import FONT_METRICS

LEFT, RIGHT = 72, 400
PICTURE = b"q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def width(words, size=10):
    return sum(FONT_METRICS["Helvetica"][1][letter] for letter in words) * size / 1000


def text(words, left, top, size=10, bold=False):
    """The operators that draw words, with `top` measured down from the page's edge."""
    return f"BT /{'B' if bold else 'R'} {size} Tf {left} {792 - top - size} Td <{words.encode('cp1252').hex()}> Tj ET "


def dot(left, top):
    return f"{left} {792 - top - 8} 3 3 re f "


def pdf(pages, trailer="", entries=""):
    """A PDF whose pages have these operators, and these entries in their dictionaries."""
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode()]
    for page in pages:
        stream = zlib.compress(page if isinstance(page, bytes) else page.encode())
        resources = f"/MediaBox [0 0 612 792] /Resources << /Font << {fonts} >> >> {entries}"
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>".encode())
        objects.append(b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
    content, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010d} 00000 n \n"
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = (
        f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
    )
    return content + end.encode()


def typeset(markdown, lines_a_page, right=RIGHT):
    """A PDF of headings, paragraphs and nested bullets, with a running header and page numbers."""
    lines = []
    for block in markdown.split("\n\n"):
        for source in block.split("\n"):
            words = source.lstrip(" #*").split()
            size = {1: 20, 2: 14}.get(source.count("#"), 10)
            left = LEFT + (20 + 10 * source.index("*") if "*" in source else 0)
            has_dot = "*" in source
            while words:
                fitting = max(n for n in range(1, len(words) + 1) if left + width(" ".join(words[:n]), size) < right)
                lines.append((" ".join(words[:fitting]), left, size, has_dot))
                words, has_dot = words[fitting:], False
        lines.append(("", 0, 8, False))
    pages = []
    for start in range(0, len(lines), lines_a_page):
        page, top = text("Harbour Trust handbook", LEFT, 30) + text(f"Page {len(pages) + 1}", 300, 750), 100
        for words, left, size, has_dot in lines[start : start + lines_a_page]:
            page += text(words, left, top, size, bold=size > 10) + dot(left - 12, top) * has_dot
            top += 1.2 * size
        pages.append(page)
    return pdf(pages)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def paragraph(words, style="Normal", extra=""):
    identity = style.replace(" ", "")
    return f'<w:p><w:pPr><w:pStyle w:val="{identity}"/></w:pPr><w:r><w:t>{escape(words)}</w:t></w:r>{extra}</w:p>'


def docx(body, footnotes=""):
    """A Word file of this body's XML. Its bullets are those of the styles `List Bullet` and `List Bullet 2`."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}"><w:name w:val="{name}"/></w:style>'
        for name in ("Normal", "Title", "Heading 1", "List Bullet", "List Bullet 2", "toc 1")
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {space}>{footnotes}</w:footnotes>",
        }
    )
