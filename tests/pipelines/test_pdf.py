"""A PDF is read as a person sees it, however it is drawn, and each word that is left out has a reason."""

import textwrap
from itertools import zip_longest

import pytest
from document_files import LEFT, PICTURE, pdf, text, width
from pdf_pages import box, cells, drawn, lines, markdown, pieces, rule, turn

from pipelines.formats.documents.pdf import paragraphs
from pipelines.formats.documents.reading import read_documents

GRANT = (
    "You can get the grant if you have lived in the Harbour District for at least 5 years and your income is under "
    "£18,000 a year, unless you own a second home or have had the Repair Grant before."
)
BAR = "You cannot get the grant if a court has barred you from letting rooms or if you owe the Council more than £200."
APPLY = "Send the form to the clerk at the town hall, who will write back to you within ten working days of getting it."
LIMITS = [("People", "Renting", "Owning"), ("1", "£190", "£150"), ("2", "£260", "£210"), ("3", "£300", "£280")]


@pytest.fixture
def documents(tmp_path):
    def read_pages(*pages, **options):
        (tmp_path / "a.pdf").write_bytes(pdf([drawn(page) for page in pages], **options))
        return read_documents(tmp_path / "a.pdf")

    return read_pages


@pytest.fixture
def read(documents):
    """Gives the text of all sections, and checks that no word was lost. `read.left_out` is then what was dropped."""

    def whole_text(*pages, **options):
        found = documents(*pages, **options)
        assert not found.notes()
        whole_text.left_out = [(block.reason, block.text) for block in found.left_out["a.pdf"]]
        return "\n\n".join(section.rule_text for section in found.sections)

    return whole_text


OLD = ("Your income must be under ", "£31,000", " £24,000.")
START, END = LEFT + width(OLD[0]), LEFT + width(OLD[0] + OLD[1])
QUAD = f"{START} 692 {END} 692 {START} 679 {END} 679"


@pytest.mark.parametrize("degrees", [0, 90])
@pytest.mark.parametrize(
    "strike",
    [
        rule(START, 107, END),
        rule(END, 105.5, START),
        rule(START, 108, END, 106),
        rule(START, 106, END) + rule(START, 108, END),
        box(START, 106.5, END - START, 0.7),
        "1 0 0 RG " + "".join(rule(START + 5.56 * n, 107, START + 5.56 * (n + 1)) for n in range(7)),
    ],
)
def test_struck_out_words_are_left_out(read, strike, degrees):
    for page in (text("".join(OLD), LEFT, 100) + strike, strike + drawn(pieces(*OLD))):
        assert read(turn(page, degrees)) == "Your income must be under £24,000."
        assert read.left_out == [("struck out", "£31,000")]


@pytest.mark.parametrize("place", [f"/QuadPoints [{QUAD}] /Rect [0 0 600 790]", f"/Rect [{START} 679 {END} 692]"])
@pytest.mark.parametrize(("kind", "is_struck"), [("StrikeOut", True), ("Underline", False), ("Highlight", False)])
def test_an_annotation_can_strike_words_out(read, place, kind, is_struck):
    found = read(pieces(*OLD), entries=f"/Annots [<< /Subtype /{kind} {place} /Contents (Ask Legal) >>]")
    assert ("£31,000" not in found) == is_struck and "£24,000" in found
    assert ("comment", "Ask Legal") in read.left_out


@pytest.mark.parametrize(
    "shape",
    [
        rule(START, 111, END),
        rule(START, 110, END),
        rule(START, 101, END),
        box(START, 100, END - START, 12, 0.9),
        f"q 0.9 G 12 w {rule(START, 106, END)} Q ",
        f"{START} 679 {END - START} 13 re S ",
        rule(20, 107, 590) + box(LEFT, 100, 220, 12, 1),
    ],
)
def test_underlines_highlights_and_dividers_strike_nothing(read, shape):
    assert read([shape, pieces(*OLD)]) == "".join(OLD)


def test_struck_lines_and_items_close_up(read):
    kept = ("You qualify if you have lived for five years in", "Wales or in one of the border towns and you:")
    page = [
        text(kept[0], LEFT, 100),
        text("England, Scotland, the Isle of Man or", LEFT, 112),
        text(kept[1], LEFT, 124),
    ]
    page += [text("• own a boat", LEFT, 142), text("(a)", LEFT, 154), text("fish", 92, 154), text("• rent", LEFT, 166)]
    page += [rule(LEFT, 119, 300), rule(LEFT + 6, 149, 200), rule(92, 161, 200)]
    assert read(page) == f"{' '.join(kept)}\n\n* rent"


@pytest.mark.parametrize(
    "unseen",
    [
        f"q 3 Tr {text('Owners too.', LEFT, 130)} 0 Tr Q ",
        f"q 1 g {text('Owners too.', LEFT, 130)} Q ",
        f"q 1 1 1 rg {text('Owners too.', LEFT, 130)} Q ",
        f"q 0 0 0 0 k {text('Owners too.', LEFT, 130)} Q ",
        text("Owners too.", LEFT, 130, 0.5),
        text("Owners too.", 700, 130),
        text("Owners too.", LEFT, 130) + box(70, 128, 90, 14, 1),
    ],
)
def test_text_that_cannot_be_seen_is_left_out(read, unseen):
    assert read([text("Tenants can apply.", LEFT, 100), unseen]) == "Tenants can apply."
    assert read.left_out == [("hidden", "Owners too.")]


@pytest.mark.parametrize("before", [box(60, 90, 300, 30) + "1 g ", f"{PICTURE.decode()} 3 Tr ", "/Sh1 sh 1 g "])
def test_white_on_a_colour_and_the_text_of_a_scan_are_read(read, before):
    assert read([before, text("Tenants can apply.", LEFT, 100)]) == "Tenants can apply."


def test_a_correction_over_a_white_patch_replaces_the_words_beneath(read):
    patch = box(START, 99, END - START, 13, 1) + text("£9,000", START, 100)
    assert read([text(f"{OLD[0]}{OLD[1]} a year.", LEFT, 100), patch]) == f"{OLD[0]}£9,000 a year."


@pytest.mark.parametrize("kind", ["/FreeText /Contents", "/Caret /Contents", "/Widget /V"])
def test_text_that_was_typed_onto_the_page_is_named(documents, kind):
    (note,) = documents(lines(GRANT), entries=f"/Annots [<< /Subtype {kind} (Closed to owners) >>]").notes()
    assert note.startswith("Read in part") and "Closed to owners" in note


@pytest.mark.parametrize("shift", [(0, 0), (0.3, 0), (0.5, 0.5), (-0.4, 0), (1, 0)])
@pytest.mark.parametrize("copies", [1, 3])
def test_overprinted_words_are_read_once(read, shift, copies):
    parts = ("You must ", "still fill 1100 forms", " in all.")
    again = pieces(*parts, left=LEFT + shift[0], top=100 + shift[1])
    first, middle, last = pieces(*parts)
    letters = zip(
        pieces(*"".join(parts)), pieces(*"".join(parts), left=LEFT + shift[0], top=100 + shift[1]), strict=True
    )
    for page in (
        [first, middle, again[1] * copies, last],
        [first, middle, last, again[1] * copies],
        [first, last, middle, again[1] * copies],
        [first, middle, last, again * copies],
        [once + twice * copies for once, twice in letters],
    ):
        assert read(page) == "".join(parts)


@pytest.mark.parametrize("step", [12, 24])
@pytest.mark.parametrize(("left", "first", "every"), [(40, 1, 1), (58, 8, 1), (400, 1, 1), (40, 1, 5), (400, 1, 5)])
def test_line_numbers_are_left_out(read, left, first, every, step):
    body = lines(f"{GRANT} {BAR} {APPLY}", step=step)
    values = [str(n) * (n % every == 0) for n in range(first, first + len(body))]
    numbers = [text(value, left - width(value), 100 + step * index) for index, value in enumerate(values)]
    for page in (zip(numbers, body, strict=True), [body, numbers], [numbers, body]):
        assert read(page).replace("\n\n", " ") == f"{GRANT} {BAR} {APPLY}"
        assert read.left_out == [("line number", value) for value in values if value]


def test_line_numbers_are_left_out_where_lines_begin_with_names_and_figures(read):
    typed = [
        "The relief is open to each person who pays",
        "Council Tax and has savings worth under",
        "£6,000 that day.",
    ]
    assert read(cells([(str(n), line) for n, line in enumerate(typed, 11)], (40, LEFT), bold=())) == " ".join(typed)


def test_a_bills_typed_line_numbers_leave_its_items_and_figures(read):
    typed = [
        "A person who has lived in the county for at least",
        "3 years may claim the relief in each tax year if the",
        "person, on the first day of that year:",
    ]
    page = [text(f"{n}  {line}", 50, 100 + 24 * n) for n, line in enumerate(typed, 1)]
    page += [text("4", 50, 196), text("(a)", 80, 196), text("rents a home.", 100, 196), text("5", 50, 220)]
    last = [text("1", 50, 124), text("(b)", 80, 124), text("is over 60.", 100, 124)]
    assert read(page, last) == f"{' '.join(typed)}\n\n(a) rents a home.\n(b) is over 60."


@pytest.mark.parametrize("above", [[], [("Band", "Who is in it")], [("You must:",)]])
def test_the_numbers_of_rows_and_items_stay(read, above):
    rows = [("1", "people who live alone in a flat"), ("2", "people who share a flat or house"), ("3", "all others")]
    for own in [[("1", "£190"), ("2", "£260"), ("3", "£300")], *[rows] * bool(above)]:
        found = read(cells(above + own, (LEFT, 130), bold=()))
        assert all(f"| {number} | {words} |" in found for number, words in own)


@pytest.mark.parametrize("passages", [(GRANT, BAR), (BAR, GRANT), (GRANT, BAR, APPLY), (f"{BAR}\n\n{APPLY}", GRANT)])
@pytest.mark.parametrize("lower", [0, 5])
def test_columns_are_read_down_however_they_are_drawn(read, passages, lower):
    columns = [lines(passage, 50 + 180 * n, 140 + lower * n, 32) for n, passage in enumerate(passages)]
    wide = (
        "This leaflet tells you about the grants that the Council gives for repairs to homes and to boats in the town."
    )
    for order in (columns, zip_longest(*columns, fillvalue="")):
        found = read([text("Grants", 50, 80, 18), text(wide, 50, 112), order, text("Ask us for help.", 50, 280)])
        assert found.split() == " ".join(["# Grants", wide, *passages, "Ask us for help."]).split()
        assert all(part in found for passage in passages for part in passage.split("\n\n"))


def test_columns_drawn_across_keep_their_headings_lists_and_sentences(read):
    left = [
        text("Who can", LEFT, 88, bold=True),
        *lines("You can apply if you are one of these:\n• a tenant\n• a carer"),
    ]
    right = [text("Who cannot", 320, 88, bold=True), *lines(BAR, 320)]
    assert read(zip_longest(left, right, fillvalue="")) == (
        f"# Who can\n\nYou can apply if you are one of these:\n\n* a tenant\n* a carer\n\n# Who cannot\n\n{BAR}"
    )
    halves = GRANT.partition("income ")
    assert read(zip_longest(lines(halves[0] + halves[1]), lines(halves[2], 320), fillvalue="")) == GRANT


@pytest.mark.parametrize("letters", [14, 18])
def test_columns_of_a_few_words_are_no_table(read, letters):
    columns = lines(GRANT, letters=letters), lines(BAR, 200, letters=letters)
    for order in (columns, columns[::-1], zip_longest(*columns, fillvalue="")):
        assert read(order).split() == f"{GRANT} {BAR}".split()


def test_columns_that_only_spaces_part_are_read_down(read):
    page = ""
    for index, (left, right) in enumerate(zip_longest(textwrap.wrap(GRANT, 40), textwrap.wrap(BAR, 40), fillvalue="")):
        page += text(left + " " * round((250 - width(left)) / width(" ")) + right, LEFT, 100 + 12 * index)
    assert read(page).split() == f"{GRANT} {BAR}".split()


def test_a_narrow_paragraph_is_whole_beside_wide_ones(read):
    assert read([lines(APPLY, letters=110), lines(GRANT, top=140, letters=26)]) == f"{APPLY}\n\n{GRANT}"


@pytest.mark.parametrize("degrees", [90, 180, 270, 30])
def test_turned_text_is_read_with_the_section_beside_it(read, degrees):
    page = [text("Grants", LEFT, 100, 14), lines(GRANT, top=280), text("Forms", LEFT, 600, 14), lines(APPLY, top=630)]
    aside = turn(drawn(lines(BAR, 400, 300)), degrees, (450, 310))
    assert read([page, aside]) == f"# Grants\n\n{GRANT}\n\n{BAR}\n\n# Forms\n\n{APPLY}"


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("degrees", [0, 90, 270])
def test_a_turned_page_is_read_like_any_other(read, rotate, degrees):
    page = turn(drawn([text("Limits", LEFT, 170, 14), cells(LIMITS, top=200)]), degrees) + text("Page 1", 300, 750)
    assert read(page, entries=f"/Rotate {rotate}") == f"# Limits\n\n{markdown(LIMITS)}"


@pytest.mark.parametrize("degrees", [90, 45])
def test_turned_headers_stay_over_their_columns(read, degrees):
    headers = [turn(text(words, x, 128), degrees, (x, 138)) for words, x in (("Renting", 232), ("Owning", 332))]
    assert read([text("People", LEFT, 130), headers, cells(LIMITS[1:], top=146, bold=())]) == markdown(LIMITS)


@pytest.mark.parametrize("mark", [turn(text("DRAFT", 200, 300, 60), 45), f"q 0.85 g {text('DRAFT', 90, 90, 60)} Q "])
def test_a_watermark_is_left_out(read, mark):
    assert read([mark, lines(GRANT)]) == GRANT
    assert read.left_out == [("watermark", "DRAFT")]


@pytest.mark.parametrize("bold", [(), (0,), (0, 1, 4)])
@pytest.mark.parametrize(
    ("label", "left"), [("In town", LEFT), ("Homes that are in the town or near it:", LEFT), ("Town", 180)]
)
def test_group_rows_stay_in_their_table(read, bold, label, left):
    rows = [LIMITS[0], (label,), *LIMITS[1:3], ("Zone 2",), LIMITS[3]]
    page = cells(rows, bold=bold)
    page[1] = text(label, left, 146, bold=1 in bold)
    assert read([page, text("Limits are weekly.", LEFT, 230)]) == f"{markdown(rows)}\n\nLimits are weekly."


@pytest.mark.parametrize("bold", [(), (0, 5)])
def test_a_table_with_its_own_header_is_another_table(read, bold):
    second = [("Boats", "Summer", "Winter"), ("1", "£9", "£5")]
    found = read(cells([*LIMITS, ("For moorings:",), *second], bold=bold))
    assert found == f"{markdown(LIMITS)}\n\nFor moorings:\n\n{markdown(second)}"


@pytest.mark.parametrize(
    "rows",
    [
        LIMITS,
        [LIMITS[0], LIMITS[1], ("", "£200", ""), LIMITS[2]],
        [("Benefit", "Full time", "Part time"), ("Car", "X", ""), ("Shifts", "", "X"), ("Pension", "X", "X")],
        [("", "Full time", "Part time"), ("Car", "X", ""), ("Shifts", "", "X")],
        [("Who", "Can apply"), ("tenants", "yes"), ("owners", "no"), ("lodgers", "yes")],
        [("If", "Then"), ("you rent your home", "you get the full rate"), ("you own your home", "you get half of it")],
    ],
)
@pytest.mark.parametrize("step", [12, 18])
def test_cells_keep_their_columns_however_they_are_drawn(read, rows, step):
    grid = cells(rows, step=step)
    assert read(grid) == markdown(rows)
    if rows[0][0] != "If":  # Columns of phrases, drawn down, are prose.
        assert read(zip(*grid, strict=True)) == markdown(rows)


@pytest.mark.parametrize("gap", [0, 6])
def test_wrapped_cells_are_whole_however_they_are_drawn(read, gap):
    rows = [
        ("Household", "What you get"),
        ("One adult with no children", "£160"),
        ("Two adults who both live in the home", "The full rate for as long as you rent."),
        ("Carers", "Half of the rate for one year"),
        ("Students who work in the holidays", "Nothing until the course has ended."),
    ]
    by_cell, by_line, top = [], [], 100
    for row in rows:
        own = [lines(cell, left, top, 20) for cell, left in zip(row, (LEFT, 220), strict=True)]
        by_cell.append(own)
        by_line.append(list(zip_longest(*own, fillvalue="")))
        top += 12 * max(map(len, own)) + gap
    assert read(by_cell) == read(by_line) == markdown(rows)


def test_a_merged_cell_counts_for_each_row_and_column_that_it_covers(read):
    rows = [
        ("Boat", "Term", "Fee"),
        ("Sail", "Day", "£5"),
        ("", "Year", "£90"),
        ("Raft", "Free", ""),
        ("Tug", "", "£7"),
    ]
    grid = [rule(210 if top == 160 else 66, top, 400) for top in range(128, 209, 16)]
    grid += [rule(x, 128, x, 208) for x in (66, 210, 400)] + [rule(310, 128, 310, 176), rule(310, 192, 310, 208)]
    merged = [*rows[:2], ("Sail", "Year", "£90"), ("Raft", "Free", "Free"), rows[4]]
    assert read([cells(rows), grid]) == markdown(merged)
    wide = "Ask the clerk for a special rate"
    assert read(cells([*LIMITS, ("4", wide)])) == markdown([*LIMITS, ("4", wide, wide)])


def test_an_empty_cell_stays_empty_under_underlines_and_shading(read):
    rows = [
        ("Benefit", "Full time", "Part time"),
        ("Car", "X", ""),
        ("Bus", "", "X"),
        ("Van", "X", ""),
        ("Cab", "", "X"),
    ]
    underlines = [rule(LEFT, top, LEFT + 18) for top in (157, 173, 189)]
    for shapes in ([underlines, rule(66, 144, 400)], [box(66, 160, 334, 16, 0.9)], [box(66, 160, 140, 16, 0.9)]):
        assert read([shapes, cells(rows)]) == markdown(rows)


def test_a_group_may_begin_a_page(read):
    rows = [*LIMITS[:3], ("Out of town",), *LIMITS[2:]]
    assert read(cells(rows[:3], top=600), cells(rows[3:], top=80, bold=())) == markdown(rows)


def test_a_cells_second_line_may_begin_with_a_capital(read):
    first, second = (
        cells([("Who", "Limit"), ("Adults getting", "£1")], step=20),
        cells([("Carers getting", "£2")], top=182, bold=()),
    )
    found = read([first, text("Tax Credit", LEFT, 162), second, text("Income Support", LEFT, 194)])
    assert found == markdown(
        [("Who", "Limit"), ("Adults getting Tax Credit", "£1"), ("Carers getting Income Support", "£2")]
    )


def test_a_table_that_fills_its_pages_loses_no_row(read):
    rows = [(str(n), f"£{n}0", f"£{n}5") for n in range(1, 103)]
    pages = [cells([LIMITS[0], *rows[start : start + 34]], top=45, step=20) for start in (0, 34, 68)]
    assert read(*pages) == markdown([LIMITS[0], *rows])


def schemes(extra):
    """Three pages that each have a section, a page number and what `extra` gives for that number."""
    return [
        [extra(n), text(f"Scheme {name}", LEFT, 120, 14), lines(APPLY, top=150, letters=80), text(str(n), 300, 765)]
        for n, name in enumerate("ABC", 1)
    ]


@pytest.mark.parametrize(("top", "size", "bold"), [(30, 10, False), (40, 8, False), (30, 10, True), (740, 8, True)])
@pytest.mark.parametrize(
    "words", ["Harbour Trust handbook", "HARBOUR TRUST", "Issued May 2024, sheet {}", "Page {} of 3"]
)
def test_running_headers_and_footers_are_left_out(read, words, top, size, bold):
    found = read(*schemes(lambda n: text(words.format(n), LEFT, top, size, bold and "{" not in words)))
    assert found == "\n\n".join(f"# Scheme {name}\n\n{APPLY}" for name in "ABC")
    assert ("running header", words.format(2)) in read.left_out


@pytest.mark.parametrize(("top", "size", "bold"), [(30, 10, False), (40, 8, False), (72, 10, True), (740, 8, True)])
@pytest.mark.parametrize(
    "words",
    [
        "You must be over 18.",
        "NOT FOR LANDLORDS",
        "Residents only",
        "Owners are barred",
        "Savings under £{},000",
        "See the bar on page 9.",
    ],
)
def test_a_condition_near_the_edge_of_every_page_is_kept_each_time(read, words, top, size, bold):
    found = read(*schemes(lambda n: text(words.format(n), LEFT, top, size, bold)))
    assert sum(found.count(own) for own in {words.format(n) for n in (1, 2, 3)}) == 3
    assert {passage for _, passage in read.left_out} == {"1", "2", "3"}


def test_a_recurring_line_in_the_body_is_kept_whatever_it_says(read):
    assert read(*schemes(lambda n: text("Proof of address", LEFT, 700))).count("Proof of address") == 3


def test_a_condition_in_the_footer_does_not_part_a_sentence(read):
    footer = text("Claims must reach the clerk within", LEFT, 745, 8) + text("three months", LEFT, 754, 8)
    body = lines(GRANT)
    assert read([body[:2], footer], [body[2:], footer]) == (
        f"{GRANT}\n\nNote: Claims must reach the clerk within three months"
    )


@pytest.mark.parametrize(("words", "bold"), [("Closed to landlords", True), ("CLOSED TO LANDLORDS", False)])
@pytest.mark.parametrize("size", [10, 12])
def test_a_line_that_stands_out_but_heads_nothing_is_text(read, words, bold, size):
    page = [text("Grants", LEFT, 100, 18), lines(GRANT, top=130), text(words, LEFT, 210, size, bold)]
    first = f"# Grants\n\n{GRANT}\n\n{words}"
    assert read(page) == first
    assert read([page, text("FORMS AND FEES", LEFT, 240, size, True), lines(APPLY, top=260)]).startswith(
        f"{first}\n\n#"
    )


@pytest.mark.parametrize(("top", "size"), [(30, 8), (70, 10), (750, 8), (400, 14)])
def test_a_bar_is_kept_wherever_it_stands_on_a_single_page(read, top, size):
    page = [text("Grants", LEFT, 100, 18), lines(GRANT, top=130), text("NOT FOR LANDLORDS", LEFT, top, size, True)]
    assert "NOT FOR LANDLORDS" in read(page)


def test_a_rule_above_the_title_outlives_the_banner_beside_it(read):
    above = [text("We use cookies.", LEFT, 100), text("Owners cannot apply.", LEFT, 130)]
    found = read([above, text("Grants", LEFT, 160, 18), lines(GRANT, top=190)])
    assert found == f"Owners cannot apply.\n\n# Grants\n\n{GRANT}"


def test_dotted_lines_are_left_out_only_as_a_table_of_contents(read):
    contents = [text(f"{name} .......... 2", LEFT, top) for name, top in (("Ages", 100), ("Forms", 120))]
    page = [text("Ages", LEFT, 100, 14), text("Lowest age .......... 18", LEFT, 130), text("Forms", LEFT, 160, 14)]
    assert read(contents, [page, lines(APPLY, top=190)]) == f"# Ages\n\nLowest age .......... 18\n\n# Forms\n\n{APPLY}"


def test_a_scanned_page_is_named_whatever_its_footer_says(documents):
    (note,) = documents(lines(BAR), [PICTURE.decode(), text("Do not copy.", LEFT, 760, 8)]).notes()
    assert note.endswith("pictures: 2.")


def test_a_character_that_its_font_does_not_name_is_reported(documents):
    (note,) = documents(
        [text("Your savings must be", LEFT, 100), "BT /R 10 Tf 172 682 Td <01> Tj (500.) Tj ET "]
    ).notes()
    assert "does not name some characters on these pages: 1" in note


def test_bullets_marks_and_hyphens_are_not_lost_words(read):
    page = [text("Pay £500", LEFT, 100), text("1", LEFT + width("Pay £500"), 99, 6), text("1 Or less.", LEFT, 700, 8)]
    page += [text("o", LEFT, 120), text("for a permit, if the per-", 90, 120), text("mit is new", 90, 132)]
    assert read(page) == "Pay £500\n\n* for a permit, if the permit is new\n\nNote: Or less."


def test_words_that_the_layout_loses_are_reported(documents, monkeypatch):
    monkeypatch.setattr(paragraphs._Setting, "join", lambda _, own: own[0].text)
    (note,) = documents(lines(BAR)).notes()
    assert "words were lost" in note and "£200" in note


@pytest.mark.parametrize(("top", "size", "bold"), [(30, 10, False), (40, 8, False), (30, 10, True), (740, 8, False)])
@pytest.mark.parametrize("words", ["Tenants and carers", "COUNCIL TENANTS", "Part-Time Employees", "Listed buildings"])
def test_a_recurring_line_that_is_no_name_stays_with_the_section_on_its_page(documents, words, top, size, bold):
    sections = documents(*schemes(lambda n: text(words, LEFT, top, size, bold))).sections
    assert [section.rule_text.count(words) for section in sections] == [1, 1, 1]


def test_a_line_above_the_title_may_say_whom_it_is_for(read):
    page = [text("Tenants and carers", LEFT, 130), text("Grants", LEFT, 160, 18), lines(GRANT, top=190)]
    assert "Tenants and carers" in read(page)


def test_bold_lines_that_answer_a_lead_in_are_text_and_a_bold_topic_is_a_heading(read):
    bold = {100: "Who can apply", 150: "Boat crews", 175: "Dock staff"}
    page = [text(words, LEFT, top, bold=True) for top, words in bold.items()]
    found = read([page, text("The grant is for:", LEFT, 125), lines(APPLY, top=200, letters=80)])
    assert found == f"# Who can apply\n\nThe grant is for:\n\nBoat crews\n\nDock staff\n\n{APPLY}"


def centred(rows):
    places = [(cell, 100 + 100 * column, top) for top, row in rows.items() for column, cell in row.items()]
    return [text(cell, middle - width(cell) / 2, top) for cell, middle, top in places]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_cell_centred_on_unruled_columns_counts_for_each_or_is_named(documents, count):
    full = [["Band", *["Group"] * count], ["A", *["£10"] * count], ["B", *["£20"] * count]]
    rows = {130 + 16 * index: dict(enumerate(row)) for index, row in enumerate(full)}
    found = documents(centred(rows | {178: {0: "C", (1 + count) / 2: "Free"}}))
    if count % 2:
        assert "which columns 'Free' stands for" in found.notes()[0]
    else:
        assert (found.sections[0].rule_text, found.notes()) == (markdown([*full, ["C", *["Free"] * count]]), [])


def test_a_rule_parts_cells_that_nearly_touch(read):
    rows = [("100", "200"), ("300", "400")]
    wall = LEFT + width("100") + 1
    assert read([cells(rows, (LEFT, wall + 1), bold=()), rule(wall, 125, wall, 165)]) == markdown(rows)


def test_a_raised_numerator_is_no_mark_of_a_note(read):
    after = LEFT + width("You get 2")
    page = [text("You get 2", LEFT, 100), text("1", after, 99, 6), text("/2 days.", after + width("1", 6), 100)]
    assert read([page, text("1/1", 500, 770, 8)]) == "You get 2 1/2 days."
