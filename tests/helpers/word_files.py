"""Writes Word files with styles, numbering and other parts."""

from document_files import zipped

_OFFICE = "http://schemas.openxmlformats.org"
SPACES = (
    f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:m="{_OFFICE}/officeDocument/2006/math" '
    f'xmlns:r="{_OFFICE}/officeDocument/2006/relationships" xmlns:mc="{_OFFICE}/markup-compatibility/2006" '
    f'xmlns:a="{_OFFICE}/drawingml/2006/main" xmlns:wp="{_OFFICE}/drawingml/2006/wordprocessingDrawing" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:o="urn:schemas-microsoft-com:office:office"'
)


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def para(*parts, style="", properties=""):
    """A paragraph of XML and plain words."""
    named = f'<w:pStyle w:val="{style}"/>' * bool(style)
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{content}</w:p>"


def in_list(listing, depth=0):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{listing}"/></w:numPr>'


def item(words, listing, depth=0, properties="", style=""):
    return para(words, style=style, properties=in_list(listing, depth) + properties)


def style(name, content="", based_on="", kind="paragraph"):
    base = f'<w:basedOn w:val="{based_on}"/>' * bool(based_on)
    identity = name.replace(" ", "")
    return f'<w:style w:type="{kind}" w:styleId="{identity}"><w:name w:val="{name}"/>{base}{content}</w:style>'


def numbering(identity, *levels, start=1):
    """A list whose levels each have a format, a label and any more XML."""
    content = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/>'
        f'{"".join(more)}<w:pPr><w:ind w:left="{720 * (depth + 1)}"/></w:pPr></w:lvl>'
        for depth, (kind, label, *more) in enumerate(levels)
    )
    definition = f'<w:abstractNum w:abstractNumId="{identity}">{content}</w:abstractNum>'
    return f'{definition}<w:num w:numId="{identity}"><w:abstractNumId w:val="{identity}"/></w:num>'


def cell(words, properties=""):
    return (
        f"<w:tc><w:tcPr>{properties}</w:tcPr>{words if words.startswith(('<w:p>', '<w:tbl>')) else para(words)}</w:tc>"
    )


def table(*rows):
    cells = ("".join(part if part.startswith(("<w:tc", "<w:trPr")) else cell(part) for part in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word_file(body, chunk=b"", **parts):
    """`parts` has the XML inside others, such as `styles`. `chunk` is a document that the body embeds as `chunk`."""
    links = "".join(
        f'<Relationship Id="{name}" Type="{_OFFICE}/officeDocument/2006/relationships/{kind}" Target="{name}.xml"/>'
        for name, kind in {**{name: name for name in parts}, "chunk": "aFChunk"}.items()
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": (
                f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{links}</Relationships>'
            ),
            "word/chunk.xml": chunk,
            **{f"word/{name}.xml": f"<w:{name} {SPACES}>{content}</w:{name}>" for name, content in parts.items()},
        }
    )
