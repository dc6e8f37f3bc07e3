"""A Word file says what Word shows, and what cannot be read is named."""

import pytest
from word_files import cell, in_list, item, numbering, para, run, style, table, word_file

from pipelines.formats.documents.reading import read_outline
from pipelines.formats.sources import Source

STYLES = (
    style("heading 1")
    + style("heading 2")
    + style("Gone", "<w:rPr><w:vanish/></w:rPr>")
    + style("Drafting", based_on="Gone")
    + style("Old", "<w:rPr><w:dstrike/></w:rPr>", kind="character")
    + style("Raised", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>', kind="character")
    + style("Part", f"<w:pPr>{in_list(3)}</w:pPr>", based_on="heading1")
    + style("Topic", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>')
    + style("Loop", based_on="Loop")
)
NUMBERING = (
    numbering(1, ("bullet", "•"), ("bullet", "o"))
    + numbering(2, ("decimal", "%1."), ("lowerLetter", "(%2)"), ("lowerRoman", "(%3)"))
    + numbering(3, ("decimal", "%1."), ("decimal", "%1.%2"))
    + numbering(4, ("upperRoman", "Article %1"), ("lowerLetter", "%1.%2", "<w:isLgl/>"), start=4)
    + '<w:num w:numId="5"><w:abstractNumId w:val="2"/></w:num>'
    + '<w:num w:numId="6"><w:abstractNumId w:val="2"/>'
    + '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    + numbering(7, ("bullet", "\uf0fc", '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'))
    + numbering(8, ("bullet", "\uf0fb", '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'))
    + numbering(9, ("decimal", "%1."), ("lowerLetter", "%2)", '<w:lvlRestart w:val="0"/>'))
)
BOX = f"<w:txbxContent>{para('Not for lodgers.')}</w:txbxContent>"
SHAPE = (
    f'<mc:Choice Requires="wps"><w:drawing><wp:anchor><a:graphic>{BOX}</a:graphic></wp:anchor></w:drawing></mc:Choice>'
)
OLD_SHAPE = f"<mc:Fallback><w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict></mc:Fallback>"


def math(words):
    return f"<m:r><m:t>{words}</m:t></m:r>"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def field(code, data="", result=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    shown = f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}' * bool(result)
    return f'{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.fixture
def read(tmp_path):
    def outline(body, **parts):
        (tmp_path / "a.docx").write_bytes(word_file(body, styles=STYLES, numbering=NUMBERING, **parts))
        return read_outline(Source(tmp_path / "a.docx"))

    return outline


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        (run("not ", "<w:vanish/>"), "hidden"),
        (run("not ", '<w:rStyle w:val="Drafting"/>'), "hidden"),
        (run("no", "<w:strike/>") + run("t ", "<w:dstrike/>"), "struck out"),
        (run("not ", '<w:rStyle w:val="Old"/>'), "struck out"),
        ("<w:del><w:r><w:delText>not </w:delText></w:r></w:del>", "struck out"),
        (f"<w:ins><w:del>{run('not ')}</w:del></w:ins>", "struck out"),
        (f"<w:moveFrom>{run('not ')}</w:moveFrom>", "struck out"),
        (f"<w:hyperlink>{run('not ', '<w:vanish/>')}</w:hyperlink>", "hidden"),
        (control(run("not "), "<w:showingPlcHdr/>"), "control"),
    ],
)
def test_what_is_hidden_or_struck_out_is_left_out_and_named(read, part, reason):
    outline = read(para("You are ", part, "a carer."))
    assert (outline.whole_text(), outline.warnings) == ("You are a carer.", [])
    assert [(passage.text, passage.reason) for passage in outline.left_out] == [("not", reason)]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (para("Draft.", run("Be 18.", '<w:vanish w:val="0"/>'), style="Drafting"), "Be 18."),
        (para("Be ", run("in", "<w:strike/>"), "eligible.", style="Loop"), "Be eligible."),
        (para("Be 18.", "<w:r><w:cr/></w:r>", "Pay", '<w:r><w:br w:type="page"/></w:r>', "now."), "Be 18.\nPay now."),
        (para("Under £500", run("1", '<w:rStyle w:val="Raised"/>')), "Under £500¹"),
        (para("Under ", f'<w:fldSimple w:instr="REF a">{run("£900")}</w:fldSimple>', "."), "Under £900."),
        (para("Under ", field("REF a", result="£900"), "."), "Under £900."),
        (control(para("Be ", control(run("18")), f"<w:dir>{run('.')}</w:dir>")), "Be 18."),
        (para(control(run("☐"), '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'), " staff"), "☒ staff"),
        (para(field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>"), " staff"), "☒ staff"),
        (para(field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/></w:checkBox>'), " staff"), "☐ staff"),
        (
            para(
                "Staff ",
                field(
                    "FORMDROPDOWN",
                    '<w:ddList><w:result w:val="1"/><w:listEntry w:val="may"/>'
                    '<w:listEntry w:val="may not"/></w:ddList>',
                ),
            ),
            "Staff may not",
        ),
        (para("Age ", '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', " 18"), "Age ≥ 18"),
        (para("Pets ", run("û", '<w:rFonts w:ascii="Wingdings"/>')), "Pets ✗"),
        (
            para(
                "Pay ",
                f"<m:oMath>{math('1')}<m:f><m:num>{math('1')}</m:num><m:den>{math('n+2')}</m:den></m:f></m:oMath>",
            ),
            "Pay 1 1/(n+2)",
        ),
        (
            para(
                f"<m:oMathPara><m:oMath><m:sSup><m:e><m:d><m:e>{math('a-b')}</m:e></m:d></m:e><m:sup>{math('2')}</m:sup>"
                f"</m:sSup>{math('&lt;')}<m:rad><m:deg/><m:e>{math('90')}</m:e></m:rad></m:oMath></m:oMathPara>"
            ),
            "(a-b)^2<√90",
        ),
        *(
            (
                para("Be 18.", f"<w:r><mc:AlternateContent>{box}</mc:AlternateContent></w:r>"),
                "Be 18.\n\nNot for lodgers.",
            )
            for box in (SHAPE, SHAPE + OLD_SHAPE)
        ),
        (item("a", 2) + para("Or:") + item("b", 5) + item("c", 6) + item("d", 6), "1. a\n\nOr:\n\n2. b\n7. c\n8. d"),
        (
            item("a", 2) + item("b", 2, 1) + item("c", 2, 2) + item("d", 2, 1) + item("e", 2) + item("f", 2, 1),
            "1. a\n   (a) b\n       (i) c\n   (b) d\n2. e\n   (a) f",
        ),
        (item("a", 9) + item("b", 9, 1) + item("c", 9) + item("d", 9, 1), "1. a\n   a) b\n2. c\n   b) d"),
        (item("a", 4) + item("b", 4, 1), "Article IV a\n           4.4 b"),
        (item("a", 2) + item(run("b", "<w:strike/>"), 2) + item("c", 2), "1. a\n3. c"),
        (item("a", 2) + item("b", 2, style="Gone") + item("c", 2), "1. a\n2. c"),
        (
            item("a", 2) + item(f"<w:del>{run('b')}</w:del>", 2, properties="<w:rPr><w:del/></w:rPr>") + item("c", 2),
            "1. a\n2. c",
        ),
        (item("a:", 1) + item("b", 1, properties='<w:ind w:left="1440"/>') + item("c", 1), "* a:\n  * b\n* c"),
        (item("cats", 7) + item("dogs", 8), "* ✓ cats\n* ✗ dogs"),
        (item("cats", 7) + item("dogs", 7), "* cats\n* dogs"),
        (
            para("Fees", style="Part") + item("Boats", 3, 1, style="heading2") + para("Pay £9."),
            "# 1. Fees\n\n## 1.1 Boats\n\nPay £9.",
        ),
        (
            para("Fees", style="Part") + item("You must pay in May.", 3, 1, style="heading2"),
            "# 1. Fees\n\n1.1 You must pay in May.",
        ),
        (
            para("Fees", style="Topic") + para("You must pay in May.", style="heading2"),
            "# Fees\n\nYou must pay in May.",
        ),
        (item(run("Fees", "<w:b/>"), 3) + item("Pay £9.", 3, 1), "# 1. Fees\n\n1.1 Pay £9."),
        (
            table(["Band", "One", "Two"], ["A", cell("£9", '<w:hMerge w:val="restart"/>'), cell("", "<w:hMerge/>")]),
            "| Band | One | Two |\n| --- | --- | --- |\n| A | £9 | £9 |",
        ),
        (
            table(
                ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>', "Fee"], ["<w:trPr><w:del/></w:trPr>", "B", "£1"], "A9"
            ),
            "| | Fee |\n| --- | --- |\n| A | 9 |",
        ),
        (
            table(["Band", "Fee"], ["A", table(["Day", "£1"], ["Year", "£9"])]),
            "| Band | Fee |\n| --- | --- |\n| A | Day: £1; Year: £9 |",
        ),
    ],
)
def test_the_text_is_what_word_shows(read, body, text):
    outline = read(body)
    assert (outline.whole_text(), outline.warnings) == (text, [])


@pytest.mark.parametrize(
    "chunk",
    [
        b"No <s>small </s>fines.",
        b"<html><head><title>A</title><style>i{display:none}</style></head><body><p>No <i>big </i>fines.</body></html>",
        b"No fines.",
        b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>No fines.</p>",
        word_file(para("No ", run("big ", "<w:vanish/>"), "fines.")),
    ],
)
def test_an_embedded_document_is_read_in_its_place(read, chunk):
    outline = read(para("Be 18.") + '<w:altChunk r:id="chunk"/>' + para("Apply."), chunk=chunk)
    assert (outline.whole_text(), outline.warnings) == ("Be 18.\n\nNo fines.\n\nApply.", [])


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ('<w:altChunk r:id="chunk"/>', "embeds a document"),
        (para("<w:r><w:object><o:OLEObject/></w:object></w:r>"), "embedded object"),
        (para('<w:r><w:drawing><a:graphicData uri="x/chart"/></w:drawing></w:r>'), "chart"),
        (para('<w:r><w:sym w:font="Own" w:char="F021"/></w:r>'), "symbol"),
        (para(f"<w:novelty>{run('Not for lodgers.')}</w:novelty>"), "'Not for lodgers.'"),
        (para("You are ", f"<w:novelty>{run('not ')}</w:novelty>", "a carer."), "'You are not a carer.'"),
    ],
)
def test_what_cannot_be_read_is_reported(read, part, named):
    (warning,) = read(para("It is not for carers.") + part, chunk=b"{\\rtf1 No fines.}").warnings
    assert named in warning


def test_what_surrounds_the_body_is_named(read):
    outline = read(
        para("Be 18.", '<w:r><w:footnoteReference w:id="1"/></w:r>'),
        footnotes=f'<w:footnote w:id="1">{para("Or ", run("15", "<w:strike/>"), "16.")}</w:footnote>',
        header=para("Staff handbook"),
        comments=f'<w:comment w:id="1">{para("Check this")}</w:comment>',
    )
    assert (outline.whole_text(), outline.warnings) == ("Be 18.\n\nNote: Or 16.", [])
    named = {(passage.text, passage.reason) for passage in outline.left_out}
    assert named >= {("15", "struck out"), ("Staff handbook", "running header"), ("Check this", "comment")}


@pytest.mark.parametrize("words", ["You must be over 60.", "Tenants and carers"])
def test_a_condition_in_the_header_is_a_note(read, words):
    outline = read(para("Apply by post."), header=para(words, run(" Or 50.", "<w:strike/>")))
    assert (outline.whole_text(), outline.warnings) == (f"Apply by post.\n\nNote: {words}", [])


@pytest.mark.parametrize(
    ("properties", "shown"),
    [
        ('<w:color w:val="FFFFFF"/>', "Pay £50"),
        ('<w:color w:val="FFFFFF"/><w:shd w:fill="000000"/>', "Pay £501"),
        ('<w:position w:val="8"/>', "Pay £50¹"),
    ],
)
def test_white_and_lifted_words_are_read_as_they_are_seen(read, properties, shown):
    assert read(para("Pay £50", run("1", properties))).whole_text() == shown
