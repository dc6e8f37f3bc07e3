"""A web page or a Markdown file says what its reader sees, and each passage that is left out is named."""

import luigi
import pyarrow.parquet as pq
import pytest

import workflow
from clausewise.errors import ClausewiseError
from pipelines.cli import main
from pipelines.formats.documents.blocks import Block, left_out
from pipelines.formats.documents.reading import read_outline
from pipelines.formats.documents.rule_file import read_named_rule
from pipelines.formats.documents.sections import Outline
from pipelines.formats.sources import Source

OPENING = "These rules bind every tenant of the trust, in each of its houses and flats, from the day that they move in."
LINKS = '<ul><li><a href="/a">Housing Benefit</a><li><a href="/b">Pension Credit</a></ul>'
LISTED = "* Housing Benefit\n* Pension Credit"
BAR = "You cannot join on probation."


@pytest.fixture
def read(tmp_path):
    def outline(content, name="a.html"):
        (tmp_path / name).write_text(content)
        return read_outline(Source(tmp_path / name))

    return outline


@pytest.fixture(params=["{}", "<main>{}</main>"])
def body(read, request):
    def text(html):
        outline = read(request.param.format(f"<h1>Rules</h1><p>{OPENING}</p>{html}"))
        assert not outline.warnings
        return outline.whole_text().partition(OPENING)[2].strip()

    return text


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("sheet", "part", "reason"),
    [
        *(("", f"<{tag}>not</{tag}>", "struck out") for tag in ("s", "strike", "del")),
        ("", '<span style="TEXT-DECORATION: red line-through"><b>not</b></span>', "struck out"),
        ("", '<span class="line-through">not</span>', "struck out"),
        (".old, .x { text-decoration-line: line-through }", '<span class="old">not</span>', "struck out"),
        (
            "@media screen { i.a { display: none !important } } i.a.b { display: inline }",
            "<i class='a b'>not</i>",
            "hidden",
        ),
        ("", '<span class="d-none">not</span>', "hidden"),
        ("", '<span style="visibility:hidden">not</span>', "hidden"),
    ],
)
def test_what_is_hidden_or_struck_out_is_left_out_and_named(read, name, sheet, part, reason):
    outline = read(f"<style>{sheet}</style>\n\nYou are {part} a carer.", name)
    assert (outline.whole_text(), outline.warnings) == ("You are a carer.", [])
    assert [(passage.text, passage.reason) for passage in outline.left_out] == [("not", reason)]


@pytest.mark.parametrize(
    "html",
    [
        f"<style>@media print {{ .a {{ display: none }} }}</style><p class=a>{BAR}",
        f"<style>.a:hover, .a::after {{ display: none }} ?? {{ display: none }}</style><p class=a>{BAR}",
        f"<style>p.a {{ display: block }} .a {{ display: none }}</style><p class=a>{BAR}",
        f'<p class="hidden md:block">{BAR}</p>',
        f'<p aria-hidden="true">{BAR}</p>',
        f'<a href="#">Read more</a><div style="display:none">{BAR}</div>',
        f"<div hidden>{BAR}</div><button>Show more</button>",
        f'<p><span style="display:none">{BAR}</span></p><p><a href="javascript:go()">Read more…</a></p>',
        f'<style>#more {{ display: none }}</style><p><span id="more">{BAR}</span></p>',
        f"<p id=b hidden>{BAR}</p><p></p><button onclick=\"show('b')\">Terms</button>",
        f'<style>.tab-pane {{ display: none }}</style><div class="tab-pane">{BAR}</div>',
        f'<p><a href="#terms">{BAR}</a></p>',
        "<p>You cannot <button>join</button> on probation.</p>",
        '<p>You cannot join on <img src="a.png" alt="probation">.</p>',
    ],
)
def test_what_a_reader_can_see_is_kept(body, html):
    assert body(html) == BAR


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (f"<h2>Qualifying benefits</h2>{LINKS}", f"## Qualifying benefits\n\n{LISTED}"),
        (f"<div><h2>Qualifying benefits</h2>{LINKS}</div>", f"## Qualifying benefits\n\n{LISTED}"),
        (f'<p>You need one of:</p><div class="related">{LINKS}</div>', f"You need one of:\n\n{LISTED}"),
        (f"<p>You must get one.</p><div>{LINKS}</div>", f"You must get one.\n\n{LISTED}"),
        ("<p>You must get one.</p>" + LINKS.replace('"/', '"#'), f"You must get one.\n\n{LISTED}"),
        (
            '<p><a href="/a">Housing Benefit</a> or <a href="/b">Pension Credit</a></p>',
            "Housing Benefit or Pension Credit",
        ),
        ("<ol><li>a<li><s>b</s><li hidden>c<li>d</ol>", "1. a\n3. d"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ('<ol start=0><li>a<li value=24 type="I">b</ol>', "0. a\n(XXIV) b"),
        ("<style>ol { list-style: lower-alpha inside }</style><ol start=27><li>a</ol>", "(aa) a"),
        ('<ul><li><i class="fa fa-check"></i> cats<li><i class="fa fa-times"></i> dogs</ul>', "* ✓ cats\n* ✗ dogs"),
        ('<ul><li><i class="fa fa-check"></i> cats<li><i class="fa fa-paw"></i> dogs</ul>', "* cats\n* dogs"),
        ('<ul><li class="tick">cats<li class="cross">dogs</ul>', "* ✓ cats\n* ✗ dogs"),
        ('<ul><li><img alt="Not allowed">dogs</ul>', "* Not allowed: dogs"),
        ("<ul><li><input type=checkbox checked> staff<li><input type=checkbox> temps</ul>", "* ☒ staff\n* ☐ temps"),
        ('<p>£500<sup>1,2</sup> or £9<span style="vertical-align:super">3</span></p>', "£500¹,² or £9³"),
        ("<p>Pay <math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>half</annotation></math>.</p>", "Pay 1/2."),
        ('<p>Pay.<sup><a href="#n">1</a></sup><p id=n>Under <s>£9</s> £5.', "Pay.\n\nNote: Under £5."),
    ],
)
def test_lists_and_marks_keep_their_meaning(body, html, text):
    assert body(html) == text


@pytest.mark.parametrize(
    ("cells", "row"),
    [
        ("<td colspan=2>£9", "£9 | £9"),
        ('<td style="text-decoration:line-through">£1<td>£9', "| £9"),
        ('<td><img alt="Yes"><td><svg><title>No</title></svg>', "Yes | No"),
        ('<td><img src="/i/green_tick.png"><td><svg><use href="#icon-cross"/></svg>', "✓ | ✗"),
        ('<td><span aria-hidden="true">✓</span><td><span role="img" aria-label="No">✗</span>', "✓ | No"),
        ('<td><i class="icon"></i><span class="sr-only">Yes</span><td><span class="sr-only">No</span>', "Yes | No"),
        ('<td><span aria-hidden="true">✓</span><span class="sr-only">Yes</span><td>✗', "✓ | ✗"),
        ('<td><i class="material-icons">done</i><td class="no">', "✓ | ✗"),
        ('<td><style>.a::before { content: "\\2713" }</style><span class="a"></span><td title="No">', "✓ | No"),
        ("<td><input type=checkbox checked><td><input type=checkbox>", "☒ | ☐"),
        ('<td><a href="/a">Form A</a> <a href="/b">Form B</a><td><img alt="">', "Form A Form B |"),
    ],
)
def test_each_cell_keeps_its_value_and_its_column(body, cells, row):
    assert body(f"<table><tr><th>Band<th>One<th>Two<tr><td>A{cells}</table>").endswith(f"| A | {row} |")


def test_a_cell_is_repeated_across_rows_and_columns_but_a_title_is_not(body):
    rows = "<tr><th colspan=3>Fees<tr><td rowspan=2 colspan=2>A<td>1<tr><td>2"
    assert body(f"<table>{rows}</table>") == "| Fees | | |\n| --- | --- | --- |\n| A | A | 1 |\n| A | A | 2 |"


def test_an_archives_style_sheets_are_read(read):
    parts = ["text/html\n\n<p>Be <b>not </b>18.", "text/css\nContent-Location: a.css\n\nb { display: none }"]
    archive = "Content-Type: multipart/related; boundary=B\n\n" + "".join(f"--B\nContent-Type: {p}\n" for p in parts)
    assert read(f"{archive}--B--\n", "a.mhtml").whole_text() == "Be 18."


@pytest.mark.parametrize(
    ("html", "named"),
    [
        (f"</main><aside>{BAR}</aside>", BAR),
        ('<iframe src="terms.html"></iframe>', "terms.html"),
        ('<table><tr><th>Band<th>Pets<tr><td>A<td><img src="7.png"></table>', "pictures with no label"),
    ],
)
def test_what_may_be_a_lost_rule_is_reported(read, html, named):
    (warning,) = read(f"<main><h1>Rules</h1><p>{OPENING}</p>{html}").warnings
    assert named in warning


def test_a_rule_in_a_side_box_of_the_main_part_is_kept(read):
    assert BAR in read(f'<main><p>{OPENING}</p><div class="sidebar"><p>{BAR}</p></div></main>').whole_text()


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("Be 18. <!-- was 16 -->\nPay<!-- now\n\nor later --> £9.", "Be 18.\nPay £9."),
        ("* a\n  <!-- b -->\n* ~~c~~\n* d ~~e~~, f", "* a\n* d, f"),
        ("| a | b |\n|---|---|\n| ~~1~~ 2 | 3 <!-- 4 --> |", "| a | b |\n|---|---|\n| 2 | 3 |"),
        ("Be 18.\n[//]: # (was 16)\nPay.", "Be 18.\nPay."),
        ("<del>\n\nBe 16.\n\n</del>\nBe 18.", "Be 18."),
        ("Type `<!-- a -->` or \\~~b~~.\n\n```\n<!-- c -->\n```", None),
        ("About ~5 to ~9, or ~~ 3 ~~.", None),
    ],
)
def test_markdown_loses_only_what_is_not_shown(read, tmp_path, markdown, text):
    outline = read(markdown, "a.md")
    assert (outline.whole_text(), outline.warnings, bool(outline.left_out)) == (text or markdown, [], bool(text))
    assert read_named_rule(tmp_path / "a.md").rule_text == (text or markdown)


def test_a_comment_that_never_ends_is_refused(read):
    with pytest.raises(ClausewiseError, match="never ends"):
        read("Be 18.\n\n<!-- draft\n\nPay £9.", "a.md")


@pytest.mark.parametrize(
    ("sources", "lost"),
    [
        (["You are a", "car", "er.", "Menu", "Not for staff."], []),
        (["Not for staff.", "You are not a carer.", "Menu"], ["You are not a carer."]),
        (["You are a carer.", "Not for staff.", "Menu", "Not for staff."], ["Not for staff."]),
        (["You are a carer.", "Not for staff.", "Menu", "✗"], ["✗"]),
    ],
)
def test_each_word_that_goes_in_must_be_accounted_for(sources, lost):
    read = [Block("You are a carer."), Block("Not for staff."), left_out("Menu", "page frame")]
    outline = Outline.of([*read, *(Block(source, "source") for source in sources)])
    assert [passage.text for passage in outline.left_out if passage.reason == "unexplained"] == lost
    assert len(outline.warnings) == len(lost)


def test_the_passages_are_stored_with_the_run_and_listed_on_request(tmp_path, capsys):
    data = tmp_path / "data"
    data.mkdir()
    (data / "a.html").write_text(f"<nav>Home</nav><main><p>Be <s>16</s> 18.</p></main><aside>{BAR}</aside>")
    passages = [("struck out", "16"), ("page frame", "Home"), ("unexplained", BAR)]
    assert main(["segment", str(data), "--left-out"]) == 0
    errors = capsys.readouterr().err
    assert all(f"Left out of a.html ({reason}): {text}" in errors for reason, text in passages)
    for log in ("", "dialogue_id,rule_file,question,answer\n1,a.html,Can I join?,Yes\n"):
        if log:
            (data / "log.csv").write_text(log)
        command = workflow.IngestSharc(out=str(tmp_path / "store"), data=str(data))
        assert luigi.build([command])
        rows = pq.read_table(tmp_path / "store/latest/left_out").to_pylist()
        assert rows == [{"source": "a.html", "reason": reason, "text": text} for reason, text in passages]
        summary = (tmp_path / "store/latest/run.json").read_text()
        assert "Read in part: a.html" in summary and "1 struck out, 1 page frame, 1 unexplained" in summary


@pytest.mark.parametrize("words", ["Not available to staff", "Over 60s", "Tenants and carers"])
def test_a_heading_that_heads_nothing_stays_if_it_could_be_a_condition(read, words):
    outline = read(f"# Rules\n\nApply by post.\n\n## {words}\n\n## Forms\n\n## Fees\n\nNone is due.", "a.md")
    assert outline.whole_text() == f"# Rules\n\nApply by post.\n\n{words}\n\n## Fees\n\nNone is due."


def test_bold_lines_in_a_row_are_text(body):
    bold = "<p><b>Boat crews</b></p><p><b>Dock staff</b></p><p>Apply by post.</p>"
    assert body(bold) == "Boat crews\n\n## Dock staff\n\nApply by post."
    assert body(f"<p>It is for:</p>{bold}") == "It is for:\n\nBoat crews\n\nDock staff\n\nApply by post."


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        *(
            (f'Do <span style="{css}">not </span>pay.', "Do pay.")
            for css in ("font-size:0", "font-size:0px", "opacity:0")
        ),
        ('Do <span style="opacity:0.5">not </span>pay.', "Do not pay."),
        ('<div style="opacity:0">Do pay.</div>', "Do pay."),
        ("Take 2<sup>1</sup>&frasl;<sub>2</sub> days.", "Take 2 1/2 days."),
    ],
)
def test_small_and_faint_words_are_read_as_they_are_seen(body, html, shown):
    assert body(f"<div>{html}</div>") == shown


def test_a_bar_in_the_frame_is_reported_without_its_full_stop(read):
    (warning,) = read(f"<main><p>{OPENING}</p></main><aside>Lodgers are excluded</aside>").warnings
    assert "Lodgers are excluded" in warning


def test_a_fold_out_around_markdown_keeps_its_label(read):
    outline = read("<details><summary>At sea</summary>\n\nWear a vest.\n\n</details>", "a.md")
    assert outline.whole_text() == "At sea\n\nWear a vest."
