"""Each format gives a document's words and structure, and nothing of what surrounds them."""

import quopri

import pytest
from document_files import LEFT, PICTURE, docx, dot, paragraph, pdf, text, typeset, width, zipped

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.reading import read_documents

CONTENT = """<h1>Mooring permits</h1><h2>Who can apply</h2><p>You can apply if you:</p>
<ul><li>own a <a href="/boats">boat</a> that is:<ul><li>insured<li>under <b>12</b> metres</ul><li>live in the town</ul>
<h2>Fees</h2><p>The fee is £40, and it’s due in May of each year that you hold the permit.</p>"""
WHO = """# Mooring permits

## Who can apply

You can apply if you:

* own a boat that is:
  * insured
  * under 12 metres
* live in the town"""
FEES = "# Mooring permits\n\n## Fees\n\nThe fee is £40, and it’s due in May of each year that you hold the permit."
MENU = '<ul><li><a href="/">Home</a></li><li><a href="/news">Latest news</a></li></ul>'


@pytest.fixture
def read(tmp_path):
    def rule_texts(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [section.rule_text for section in read_documents(tmp_path / name).sections]

    return rule_texts


@pytest.mark.parametrize(
    "page",
    [
        "{content}",
        "<header><h1>Harbour Trust</h1>{menu}</header><main>{content}</main><footer><p>Quay Street</p></footer>",
        '<div id="top"><a href="/">Harbour Trust</a>{menu}</div><div>{content}</div><div id="footer">Quay Street</div>',
        '<form method="post"><input type="hidden" value="x"><div class="nav">{menu}</div>{content}</form>',
        '<div class="page has-sidebar">{content}<div class="sidebar"><h3>News</h3><p>The fair is on.</p></div></div>',
        "<table><tr><td>{menu}</td><td>{content}</td></tr><tr><td colspan=2>© Harbour Trust</td></tr></table>",
        '{content}<div id="CookieConsent"><h2>Your privacy</h2><p>We count visits.</p><button>Agree</button></div>',
        '<main>{content}<div class="cookies"><p>We count visits.</p><a href="/ok">Agree</a></div></main>',
        '<main><ol class="breadcrumb"><li>Home<li>Boats</ol>{content}<aside><h2>See too</h2>{menu}</aside></main>',
        '<article>{content}<div class="feedback">Was this useful? <button>Yes</button></div></article><p>Quay St</p>',
        '<main>{content}<p hidden>Thank you</p><script>a = "<p>b</p>"</script><!-- old --><img alt="Logo"></main>',
        '<main><p>On this page:</p><ul><li><a href="#fees">Fees</a></ul>{content}<p><a href="#top">Top</a></p></main>',
        "<div>{menu}</div></body></html>{content}<div><h4>More from us</h4>{menu}</div>",
    ],
)
def test_a_pages_frame_is_dropped(read, page):
    assert read("page.html", page.format(content=CONTENT, menu=MENU)) == [WHO, FEES]


@pytest.mark.parametrize("wrapper", ["{}", "<main>{}</main>"])
@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<section id="cookies"><h2>Cookies</h2><p>You may refuse.</p></section>', "## Cookies\n\nYou may refuse."),
        ('<p>Be 18.</p><aside class="note">Carers are exempt.</aside><p>Apply.</p>', "Carers are exempt."),
        ("<p>You need one of:</p>" + MENU, "You need one of:\n\n* Home\n* Latest news"),
        (
            "<dl><dt>Age</dt><dd>Over 60</dd><dt>Home:<dd><p>Owned</p><dd>Leased</dl>",
            "* Age: Over 60\n* Home: Owned; Leased",
        ),
        ("<details><summary>Can I sublet?</summary><p>No.</p></details>", "## Can I sublet?\n\nNo."),
        ('<h2><button aria-controls="a">Pets</button></h2><div id="a" hidden>One dog.</div>', "## Pets\n\nOne dog."),
        (
            '<button class="accordion">Can I sublet?</button><div style="display:none">No.</div>',
            "## Can I sublet?\n\nNo.",
        ),
        ('<div class="card-header"><h2><button>Pets</button></h2></div><div>One dog.</div>', "## Pets\n\nOne dog."),
        ('<p><a data-toggle="collapse" href="#a">Pets</a></p><div id="a">One dog.</div>', "## Pets\n\nOne dog."),
        ('<div><div class="notice-banner">The scheme closes in May.</div></div>', "The scheme closes in May."),
        ("<ul><li><h2>Pets</h2><p>One dog.</p></li></ul>", "## Pets\n\nOne dog."),
        ('<ol type="a" start="2"><li>rent</li><ol><li>weekly</ol><li>rates</ol>', "(b) rent\n    1. weekly\n(c) rates"),
        ("<p># of rooms: 2 * 3_a &lt; 9<br>\n 20 m<sup>2</sup></p>", "# of rooms: 2 * 3_a < 9\n20 m²"),
        ("<p><strong>Late fees</strong></p><p>They double.</p>", "## Late fees\n\nThey double."),
        (
            "<table><caption>Rates</caption><tr><th>Boat<th>Term<th>Fee<tr><td rowspan=2>Sail<td>Day<td>1|2"
            "<tr><td>Year<td><ul><li>£9<li>tax</ul></table>",
            "Rates\n\n| Boat | Term | Fee |\n| --- | --- | --- |\n| Sail | Day | 1\\|2 |\n| Sail | Year | £9; tax |",
        ),
    ],
)
def test_a_pages_content_is_kept(read, wrapper, html, markdown):
    page = wrapper.format(f"<h1>Rules</h1><p>{'These rules bind every tenant. ' * 9}</p>{html}")
    assert any(f"\n\n{markdown}\n\n" in f"{rule_text}\n\n" for rule_text in read("page.html", page))


def test_the_text_after_a_fold_out_returns_to_its_section(read):
    page = "<h1>Pets</h1><p>One dog.</p><details><summary>Guide dogs</summary>Any number.</details><p>No cats.</p>"
    assert read("page.html", page) == ["# Pets\n\nOne dog.\n\nNo cats.", "# Pets\n\n## Guide dogs\n\nAny number."]


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("", "utf-8"), ("", "utf-16"), ("", "cp1252"), ("ISO-8859-1", "cp1252"), ("macintosh", "mac-roman")],
)
def test_a_page_is_read_in_its_encoding(read, declared, encoding):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">' * bool(declared)
    assert read("PAGE.HTM", (head + CONTENT).encode(encoding)) == [WHO, FEES]


def test_a_single_file_archive_is_its_page(read):
    head = b"Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n"
    body = b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(CONTENT.encode())
    assert read("page.mhtml", head + body + b"\n--B--\n") == [WHO, FEES]


def test_markdown_is_cut_at_real_headings_only(read):
    code = "```\n# not a heading\n```"
    markdown = f"---\ntitle: Mooring permits\n---\n{WHO}\n\n<!-- draft -->\n\n**Fees**\n----\n\n{code}\n"
    assert read("page.md", markdown) == [WHO, f"# Mooring permits\n\n## Fees\n\n{code}"]


@pytest.mark.parametrize("form", ["{}\n-----\n", "## {}\n", "{}\n\n"])
def test_plain_text_is_cut_at_what_looks_like_a_heading(read, form):
    who, fees = (rule_text.split("\n\n", 2)[2] for rule_text in (WHO, FEES))
    content = f"Mooring permits\n\n{form.format('Who can apply')}{who}\n\nPage 1\n\f{form.format('Fees')}{fees}\n"
    assert read("page.txt", content.replace("\n", "\r\n")) == [WHO, FEES]


def test_a_word_file_gives_what_its_page_gives(read):
    deleted = "<w:del><w:r><w:delText> or a raft</w:delText></w:r></w:del>"
    body = [
        paragraph("Mooring permits", "Title"),
        paragraph("Who can apply 1", "toc 1"),
        paragraph("Who can apply", "Heading 1"),
        paragraph("You can apply if you:"),
        paragraph("own a boat that is:", "List Bullet", deleted),
        *(paragraph(item, "List Bullet 2") for item in ("insured", "under 12 metres")),
        paragraph("live in the town", "List Bullet"),
        paragraph("Fees", "Heading 1"),
        paragraph(FEES.rpartition("\n")[2]),
    ]
    assert read("page.docx", docx("".join(body))) == [WHO, FEES]


@pytest.mark.parametrize("number", [1, 7])
def test_a_footnote_joins_its_section_without_its_number(read, number):
    reference = f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'
    files = {
        "a.md": f"# Fees\n\nPay £40.[^{number}]\n\n# Pets\n\nOne dog.\n\n[^{number}]: Carers pay half.\n",
        "a.html": f'<h1>Fees</h1><p>Pay £40.<sup><a href="#n">{number}</a></sup><h1>Pets</h1><p>One dog.'
        '<ol><li id="n">Carers pay half. <a href="#back">↩</a></ol>',
        "a.docx": docx(
            paragraph("Fees", "Heading 1")
            + paragraph("Pay £40.", extra=reference)
            + paragraph("Pets", "Heading 1")
            + paragraph("One dog."),
            f'<w:footnote w:id="{number}">{paragraph("Carers pay half.")}</w:footnote>',
        ),
        "a.pdf": pdf(
            [
                text("Fees", LEFT, 100, 14)
                + text("Pay £40.", LEFT, 130)
                + text(str(number), LEFT + width("Pay £40."), 130, 6)
                + text("Pets", LEFT, 160, 14)
                + text("One dog.", LEFT, 190)
                + text(f"{number} Carers pay", LEFT, 700, 8)
                + text("half.", LEFT, 710, 8)
            ]
        ),
    }
    for name, content in files.items():
        assert read(name, content) == ["# Fees\n\nPay £40.\n\nNote: Carers pay half.", "# Pets\n\nOne dog."], name


@pytest.mark.parametrize("right", [250, 330])
@pytest.mark.parametrize("lines_a_page", [4, 5, 6, 7, 9, 11])
def test_a_pdfs_text_does_not_depend_on_its_line_and_page_breaks(read, lines_a_page, right):
    who = WHO + " or in one of the Outer Villages - or did so for most of the last 3 years\n\nCarers need not."
    fees = FEES[:-1] + " from the Harbour Trust, unless you are over 65 and the Harbour Master has waived it."
    assert read("page.pdf", typeset(f"{who}\n\n{fees.partition(chr(10) * 2)[2]}", lines_a_page, right)) == [who, fees]


def test_a_pdfs_typed_markers_tables_and_hyphens_are_read(read):
    long = "Each permit runs for a year, and the Trust may end it if the holder of the per-"
    page = [
        text("Terms", LEFT, 100, bold=True),
        text(long, LEFT, 120) + text("mit does not pay:", LEFT, 132),
        text("1.", LEFT, 150) + text("the fee", LEFT + 20, 150),
        text("o", LEFT + 20, 162) + text("in May", LEFT + 40, 162),
        text("2. the tax", LEFT, 174) + text("• any fine", LEFT, 186),
        text("Boat", LEFT, 210) + text("Fee", 200, 210),
        text("Sailing boat", LEFT, 226) + text("or dinghy", LEFT, 238) + text("£40", 200, 232),
        text("Barge", LEFT, 254) + text("£90 a", 200, 254) + text("year", 200, 266),
    ]
    rest = text("Boat", LEFT, 100) + text("Fee", 200, 100) + text("Raft", LEFT, 116) + text("£5", 200, 116)
    assert read("page.pdf", pdf(["".join(page), rest])) == [
        f"# Terms\n\n{long[:-1]}mit does not pay:\n\n1. the fee\n   * in May\n2. the tax\n* any fine\n\n"
        "| Boat | Fee |\n| --- | --- |\n| Sailing boat or dinghy | £40 |\n| Barge | £90 a year |\n| Raft | £5 |"
    ]


@pytest.mark.parametrize("height", [3, 20])
def test_a_pdf_is_read_column_by_column(read, height):
    lines = [f"line {number} of a paragraph that runs on" for number in range(2 * height)]
    page = "".join(text(line, LEFT + 250 * (n // height), 100 + 12 * (n % height)) for n, line in enumerate(lines))
    assert read("page.pdf", pdf([page])) == [" ".join(lines)]


def test_a_printed_page_is_read_from_its_title_down_whatever_is_drawn_first(read):
    frame = text("1/2/26, 9:00 AM", 24, 16, 8) + text("https://example.org/a", 24, 768, 8) + text("1/1", 570, 768, 8)
    frame += text("Home", LEFT, 70) + text("News", 140, 70) + text("© Harbour Trust", LEFT, 300)
    body = text("Permits", LEFT, 100, 20) + text("You need:", LEFT, 140) + text("Then apply by post.", LEFT, 180)
    item = dot(80, 160) + text("a boat", 92, 160)
    assert read("page.pdf", pdf([body + item + frame])) == ["# Permits\n\nYou need:\n\n* a boat\n\nThen apply by post."]


def test_each_bad_file_is_named_with_its_cause_and_the_rest_are_read(tmp_path, monkeypatch):
    for limit in ("MARKUP_BYTES", "UNPACKED_DOCUMENT_BYTES", "UNPACKED_PDF_BYTES", "UNPACKED_BYTES"):
        monkeypatch.setattr(limits, limit, 100_000)
    monkeypatch.setattr(limits, "PDF_PAGES", 3)
    words, blank = text("You must be 18.", LEFT, 100), " " * 100_001
    locked = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    files = {
        "scan.pdf": (pdf([PICTURE]), "scanned"),
        "locked.pdf": (pdf([words], locked), "encrypted"),
        "cut.pdf": (pdf([words])[:-200], "broken"),
        "page.pdf": (CONTENT.encode(), "not a PDF"),
        "blank.pdf": (pdf([""]), "empty"),
        "long.pdf": (pdf([words] * 4), "3 pages"),
        "packed.pdf": (pdf([words + blank]), "when unpacked"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        "cut.docx": (docx(paragraph("Be 18."))[:-40], "cut off"),
        "tangled.docx": (docx("<w:p>"), "broken"),
        "packed.docx": (docx(paragraph(blank)), "when unpacked"),
        "deep.docx": (docx("<w:sdt><w:sdtContent>" * 900 + "</w:sdtContent></w:sdt>" * 900), "nested"),
        "deep.html": (b"<div>" * 5_000 + b"Be 18.", "nested"),
        "deep.md": (b"> " * 5_000 + b"Be 18.", "nested"),
        "huge.html": (blank.encode(), "over the limit"),
        "menu.html": (f"<nav>{MENU}</nav>".encode(), "empty"),
        "app.html": (b"<div id=app></div><script src=app.js></script>", "scripts"),
        "binary.html": (bytes(range(256)), "not HTML"),
        "empty.md": (b"", "empty"),
        "latin.txt": ("Pay £40.".encode("cp1252"), "not UTF-8"),
        "old.doc": (b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        "packed.zip": (zipped({"a.txt": blank}), "when unpacked"),
        "cut.zip": (zipped({"a.txt": "Be 18."})[:-9], "cut off"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.zip").write_bytes(zipped({"in/half.pdf": pdf([words, PICTURE]), "in.zip": zipped({"a.md": "A"})}))
    documents = read_documents(tmp_path)
    causes = {name: cause for name, (_, cause) in files.items()} | {"good.zip/in.zip": "zip inside a zip"}
    assert documents.failures.keys() == causes.keys()
    for name, message in documents.failures.items():
        assert message.startswith(f"{name} ") and causes[name] in message
    assert documents.sections == [("good.zip/in/half.pdf", (), "You must be 18.")]
    assert "half.pdf" in documents.notes()[-1] and documents.notes()[-1].endswith("pictures: 2.")
    with pytest.raises(ClausewiseError, match=r"^scan\.pdf is scanned"):
        read_documents(tmp_path / "scan.pdf")
