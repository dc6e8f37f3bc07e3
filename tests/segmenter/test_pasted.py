"""Text as people paste it. A ¦ marks each cut."""

import pytest

from segmenter import segment


def cut(marked, **options):
    """The units of the text without its marks, and those that the marks ask for."""
    text = marked.replace("¦", "")
    return [text[unit.start : unit.end] for unit in segment(text, **options)], [p.strip() for p in marked.split("¦")]


STOPS = [
    "The fee is Ksh. 200 a month. ¦Pay at the desk.",
    "You earn below Rs. 2,50,000 or Rs.900 a day. ¦Ask us.",
    "It is filed under Cal. Civ. Code § 1950.5 today. ¦Keep a copy.",
    "See 110 Stat. 2105 and Rev. Proc. 2019-44 for more.",
    "It is in 85 Fed. Reg. 1234 and 42 U.S.C. § 1396a(a). ¦Read both.",
    "See Tex. Fam. Code § 153.001 and Mass. Gen. Laws ch. 186 first. ¦Then apply.",
    "You live in Wales. ¦See § 5.",
    "Use Form No. A-12 in Bldg. C today.",
    "You must live in Washington, D.C. ¦Proof of address is needed.",
    "You must own it.(2) ¦It is old.^1 ¦Ask us.",
    "Ask for Ann. ¦Carers may be ill. ¦Doctors help.",
    "Follow Smith v. Jones, Vol. II, pp. 4-9 and Art. 8 here.",
    "Ask Dr. J. Patel at St. Mary's for a note. ¦Bring it.",
    "You were born in the U.K. ¦Children are exempt.",
    "You work for Acme Ltd. ¦Your pay is weekly.",
    "Come before 5 p.m. ¦Late forms will be refused.",
    "You work for the U.S. Postal Service in Ohio.",
    "You qualify if the U.S. Army has discharged you.",
    "Bring proof, e.g. The Gazette.",
    "Your home is in Band D. ¦Rates are fixed.",
    "File Schedule C. ¦Keep the receipts.",
    "You are over 18. ¦Students pay less.",
    "You live in Wales. ¦16-year-olds pay less.",
    "You live in the UK.¦Your rent is low.¦A carer counts!¦Are you one?¦Tell us.",
    "You earn under £500.¦Savings do not count.",
    "Go to GOV.UK or www.Example.org or write to Ann.Lee@example.org today.",
    "Ask Mr.Smith first.",
    "You rent the flat.[12] ¦Lodgers count.[a] ¦Guests do not.[note 3]",
    "You rent the flat.² ¦Lodgers count.† ¦Guests do not.* ¦Ask us.",
    "You rent the property.4 ¦Lodgers count.[1][2] ¦Guests do not.",
    "You rent the flat.<sup>[1]</sup> ¦Lodgers count.[^x] ¦Guests do not.",
    "__You rent.__ ¦*Lodgers count.* ¦[Guests do not.](/a.B) ¦`Ask us.` ¦<b>Do.</b> ¦Now.",
    'Tick "I agree." ¦Sign it (in ink.) ¦Post it.',
]
LISTS = [
    "You must ¦(i) be 18, ¦(ii) rent, and ¦(iii) work.",
    "You need ¦a) a lease ¦b) a photo ¦c) a bill",
    "You need: ¦1) a lease; ¦2) a photo",
    "You need: ¦A. A lease ¦B. A photo",
    "Rules. ¦1. Be 18. ¦2. Rent a flat. ¦3. Work.",
    "1. Be a tenant. ¦2. Work here.",
    "You need: ¦(1) proof of ¦(A) age or ¦(B) rent; and ¦(2) a photo",
    "You need: ¦- a lease ¦- a photo",
    "You need: ¦* a lease ¦* a photo",
    "You need ¦▪ a lease ¦▪ a photo",
    "It is in paragraphs (a) and (b) of section 4(1).",
    "You have one (1) car and two (2) vans.",
    "Your child is aged 1. ¦Your other child is aged 2. ¦Ask us.",
    "It costs £5 - or less - a week.",
    *(
        f"Tests that apply to each person who asks for help\n¦{a}has lived in the county for the whole of the year\n"
        f"¦{b}has paid each bill that was due in that same year"
        for a, b in [
            ("o\t", "o\t"), ("\uf0b7 ", "\uf0b7 "), ("§ ", "§ "), ("✓ ", "✓ "), ("- [ ] ", "- [x] "), ("I. ", "II. "),
            ("(iv) ", "(v) "), ("§ 12. ", "§ 13. "), ("Step 1: ", "Step 2: "), ("1\t", "2\t"), ("① ", "② "),
            ("(I) ", "(II) "), ("A) ", "B) "), ("(1)(a) ", "(1)(b) "), ("(a)", "(b)"), ("•\n", "•\n"), ("> * ", "> * "),
        ]
    ),
    "You need:\u2029¦a lease\x0b¦a photo",
    "You need:\\n¦- a lease\\n¦- a photo",
    "> You rent a flat in the north of the county and have\n> done so for a year.\n¦>\n> Apply now.",
    '<h2>Who</h2>\n¦<p class="a">You need:</p>¦<ol>\n<li><p>a lease</p></li>\n¦<li>a <a href="/x">photo</a></li></ol>',
    "•\n£5 a week",
    "You need:<br>¦a lease<br/>¦a photo",
    "<table><tr><td>Age</td><td>18</td></tr>¦<tr><td>Rent</td><td>£5</td></tr></table>",
    "| Age | Rate |\n|:---|---:|\n¦| 18 | £5 |",
    "Age | Rate\n--- | ---\n¦18 | £5",
]  # fmt: skip
BREAKS = [
    "You have worked for\n\x0cthree years. ¦Apply now.",
    "You have worked in the\n\nPage 2 of 9\n\x0cNorth for a year.",
    "You have worked for three\n\n7\n\x0cyears.",
    "You have worked in the\n\ncounty for a year.",
    "You have worked in the\n\n- 3 -\n\ncounty for at\n\nleast a year.",
    "You have worked here.\n\x0c¦Apply now.",
]


@pytest.mark.parametrize("marked", STOPS + LISTS + BREAKS)
def test_sentences_and_items_are_found(marked):
    units, expected = cut(marked, edus=None)
    assert units == expected


@pytest.mark.parametrize(
    "marked",
    [
        "You get a refund ¦if you have the receipt ¦and the item is unused.",
        "You get a refund ¦if the box is sealed ¦or the shop agrees.",
        "We pay ¦if the parcel was lost ¦and delivery costs more than £5.",
        "We pay ¦if you rent ¦and all of the tenants are students.",
        "We pay ¦if your hours change ¦and this lowers your pay ¦or a child leaves home.",
        "We pay ¦if the landlord and the tenant have signed.",
        "We pay ¦if you and your partner are retired.",
        "We pay ¦if you were ill ¦and earned less than £100.",
        "We pay ¦if she lives here ¦and works in town.",
        "We pay ¦if you are a carer ¦and claim the full rate.",
        "We pay ¦if you are ill ¦and living with a carer.",
        "We pay ¦if he buys or sells waste for a living.",
        "We pay ¦if you need money to eat and buy a coat.",
        "We pay ¦if you need a loan to buy a safe new cooker or move to a flat.",
        "We pay ¦if you rent and either:",
        "We pay ¦if you have food and travel costs to meet.",
        "You pay the fee ¦(unless you are a carer).",
        "We cover floods ¦(in Wales only) ¦if you rent.",
        "Send your old pass (if any).",
        "People who own a car or a van are exempt.",
        "We pay ¦if you have a lease and the repair costs of the flat.",
        "We pay ¦**if** you rent ¦**and** [the flat](/a,-b-or-c) is _damp_.",
        "We pay ¦if you get [Income Support](https://example.org/if?a=1,b;c) today.",
    ],
)
def test_clauses_come_apart_and_phrases_do_not(marked):
    units, expected = cut(marked)
    assert units == expected
