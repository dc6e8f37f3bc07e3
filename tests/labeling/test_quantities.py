import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import rule_texts

from labeling.quantities import find_quantities, implies, is_opposite, shares_value, text_implies


def only(text):
    (quantity,) = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "words", "phrase", "dimension", "values"),
    [
        ("Are you at least sixteen?", "sixteen", "at least sixteen", "age", (16,)),
        ("It costs **£1,000.50** or less.", "£1,000.50", "£1,000.50** or less", "money", (1000.5,)),
        ("no more than 1.5k", "1.5k", "no more than 1.5k", "number", (1500,)),
        ("Apply within a fortnight.", "a fortnight", "within a fortnight", "duration", (1,)),
        ("people aged 18 to 24", "18 to 24", "18 to 24", "age", (18, 24)),
        ("between 5 and 10 per cent", "5 and 10 per cent", "between 5 and 10 per cent", "percent", (5, 10)),
        ("You earn over £120 a week.", "£120 a week", "over £120 a week", "money", (120,)),
        ("Those over 16 may apply.", "16", "over 16", "number", (16,)),
        ("before your 18th birthday", "18th birthday", "before your 18th birthday", "age", (18,)),
        ("in the last six months", "six months", "in the last six months", "duration", (6,)),
        ("about 20-25k", "20-25k", "20-25k", "number", (20_000, 25_000)),
        ("a profit of -£500", "-£500", "-£500", "money", (-500,)),
        ("a five-year-old", "five-year-old", "five-year-old", "age", (5,)),
    ],
)
def test_a_quantity_has_its_offsets_dimension_and_values(text, words, phrase, dimension, values):
    quantity = only(text)
    assert (text[quantity.start : quantity.end], text[slice(*quantity.phrase)]) == (words, phrase)
    assert (quantity.dimension, quantity.values) == (dimension, values)


@pytest.mark.parametrize(
    "text", ["one of these", "No one may apply", "form SA302", "a second home", "at 9:30", "9am to 4pm", "o dear"]
)
def test_other_uses_of_numbers_are_not_quantities(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    "spellings",
    [
        ["six months", "half a year", "6 months", "a 6-month lease"],
        ["a fortnight", "two weeks", "14 days", "a couple of weeks"],
        ["18 months", "a year and a half", "one and a half years", "1½ years"],
        ["6 April 2016", "April 6th, 2016", "the sixth of April 2016", "2016-04-06", "06/04/2016", "6 Apr. 2016"],
        ["£1,500", "£1.5k", "fifteen hundred pounds", "GBP 1500.00", "1,500 quid"],
        ["$2.5m", "2.5 million dollars", "two and a half million dollars"],
        ["a hundred and five", "105", "one hundred and five"],
        ["aged sixty-five", "65 years old", "over-65s", "Sixty Five"],
        ["50p", "£0.50"],
        ["£100 a week", "£5,200 per annum"],
        ["3,500kg", "3.5 tonnes"],
        ["£300pw", "£300/wk", "£600 every two weeks", "£1,200 4-weekly", "£1,300 pcm", "£650 twice a month"],
        ["£3,900 a quarter", "an annual income of £15,600", "£15.6k p.a.", "£1,300 in rent a month"],
        ["€45,000", "45 000 euros", "€45.000", "45'000 EUR"],
        ["€1,250.50", "1.250,50 €"],
        ["one point five million", "1,500,000"],
        ["75%", "three quarters", "3/4 of it"],
        ["27 months", "2 years and 3 months", "two years, three months", "2¼ years"],
        ["66 inches", "five foot six", "5ft 6in", "5'6\""],
        ["£40.50", "40 pounds 50", "forty pounds and fifty pence"],
        ["175 lb", "12 stone 7", "it weighs 175 pounds"],
        ["2 hectares", "20,000 square metres", "20000 m2"],
        ["1.5 litres", "1500ml"],
    ],
)
def test_spellings_of_one_value_match(spellings):
    assert [(a, b) for a in spellings for b in spellings if not shares_value(a, b)] == []


@pytest.mark.parametrize(
    ("first", "second"),
    [("£16", "16 years"), ("£5", "$5"), ("6 weeks", "6 months"), ("6 April 2016", "6 April 2017"), ("5%", "£5")],
)
def test_other_values_and_dimensions_do_not_match(first, second):
    assert not shares_value(first, second)


@pytest.mark.parametrize(
    ("known", "asked", "verdict"),
    [
        ("it's £850", "Is it under £1,000?", True),
        ("it's £1,000", "Is it under £1,000?", False),
        ("it's £1,000", "Is it no more than £1,000?", True),
        ("about £990", "Is it under £1,000?", None),
        ("just under £1,000", "Is it under £1,000?", True),
        ("850", "Is it under £1,000?", True),
        ("under 16", "16 or over", False),
        ("at least sixteen", "16+", True),
        ("over 16", "over 18", None),
        ("I'm 24", "Are you aged 18 to 24?", True),
        ("I'm 25", "Are you over 18 but under 25?", False),
        ("I'm not over 18", "Are you over 21?", False),
        ("I'm not 30", "Are you over 21?", None),
        ("I earn £400", "Is it true that you do not earn over £500?", True),
        ("I have 2 children", "Are you over 18?", None),
        ("I have 2 kids", "Do you have three or more children?", False),
        ("I have 2 cars", "Do you have three or more children?", None),
        ("I'm 40", "Have you lived here for over 5 years?", None),
        ("I'm 40, and came 2 years ago", "Have you lived here for over 5 years?", False),
        ("5 years", "Have you lived here for 3 years?", None),
        ("2 years", "Have you lived here for 3 years?", False),
        ("three weeks ago", "Was it in the last month?", True),
        ("£500 a month", "Is it over £5,000 a year?", True),
        ("£15 an hour", "Is it over £5,000 a year?", None),
        ("20 hours a week", "Do you work 16 hours or more a week?", True),
        ("I'm 17 and she is 19", "Are you over 18?", None),
        ("in 1985", "Were you born before 6 April 1990?", True),
        ("in 1990", "Were you born before 6 April 1990?", None),
        ("after 5 April 2016", "on or after April 6, 2016", True),
        ("on 3 May", "Did you apply by 30 June?", True),
        ("on 10 December", "Did you apply by 31 January?", None),
        ("1 June 2020", "between 6 April and 5 July 2020", True),
        ("06/04/2016", "before 1 May 2016", None),
        ("between three thousand and four thousand", "between 2,900 and 4,100", True),
        ("between three and four thousand", "over 2,500", True),
        ("two hundred and fifty thousand", "over 249,000", True),
        ("it went up to £850", "Is it over £800?", True),
        ("£50", "You can inherit up to £100", True),
        ("£500 a year ago", "Is it under £20 a week?", False),
        ("£2,100 a month", "Is your annual income under £18,000?", False),
        ("500 square feet", "over 100 square metres", False),
        ("$500", "under £900", None),
        ("I do", "Is it under £1,000?", None),
    ],
)
def test_a_range_implies_excludes_or_leaves_open_another(known, asked, verdict):
    assert text_implies(known, asked) is verdict


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("under 16", "16 or over", True),
        ("over 18", "younger than eighteen", True),
        ("17 or under", "at least 18", True),
        ("no later than 30 June", "after June 30th", True),
        ("no later than 30 June", "by 30 June", False),
        ("more than half a year", "within six months", True),
        ("under 16", "over 65", False),
    ],
)
def test_opposites_take_two_sides_of_one_limit(first, second, expected):
    assert is_opposite(only(first), only(second)) is is_opposite(only(second), only(first)) is expected


WORDS = (
    "under over between and to or more not about £ 0 5 16 1,000 2016 29 February may a half year one - % k / .".split()
)


@given(rule_texts | st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_any_text_gives_quantities_in_order_that_do_not_exclude_themselves(text):
    quantities = find_quantities(text)
    assert [quantity.start for quantity in quantities] == sorted(quantity.start for quantity in quantities)
    for quantity in quantities:
        assert 0 <= quantity.phrase[0] <= quantity.start < quantity.end <= quantity.phrase[1] <= len(text)
        assert implies(quantity, quantity) is not False
