"""What numbers say of a limit. The examples are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.evidence.arithmetic.calculation import Calculation, calculate
from labeling.evidence.numbers import by_numbers
from labeling.quantities import Range

INCOME, RENT, AGE = "Is your income under £20,000 a year?", "Is your rent under £800 a month?", "Are you over 60?"
HOUSEHOLD, SAVINGS = "Is your household income under £30,000 a year?", "Are your savings under £6,000?"
CHECKED, UNREAD = "only if a model confirms it", "no value"
REPLIES = {
    INCOME: {
        True: [
            "18000", "18k", "£300pw", "1,500 pcm", "I'm on 19k pa", "we get £350 a week", "£700 every two weeks",
            "15-18k", "nothing", "I don't earn anything", "£10 an hour, 20 hours a week", "£200 under that",
            "I take home £900 a month", "I used to earn 40k, now it's 12k", "I get £90 a week, 25k was my wife's",
        ],
        False: [
            "24000", "£2,000/mo", "£900 twice a month", "£6,000 a quarter", "£1,600 4-weekly", "two grand a month",
            "£15,000 from my job plus a £6,000 pension", "£120 a day, 5 days a week", "12k, sorry, 21k", "six figures",
            "I earn £12 an hour and work 40 hours a week", "it went up to £21,000", "over by £500", "£21,000 after tax",
            "2k/month", "£500 every Friday", "two jobs paying £12,000 each", "21,5k", "double that",
        ],
        None: [
            "£12 an hour", "about 20k", "18-22k", "$15,000", "1800", "25", "it went down by £3,000", "15k?",
            "£1,600 a month after tax", "my pension is £9,000 a year", "£15,000 plus tips", "I used to earn 15k",
            "£500 a week for 3 months", "my wife earns 15k", "my rent is £500 a month", "I will earn 15k next year",
            "£2,000 more than last year", "yes, by £500", "£15,000 so far", "£30,000 pro rata", "15,000 zloty",
            "£1,900 last month", "£15,000 in 2019",
        ],
        CHECKED: ["I have 15k", "I hope to get 15k", "my flatmate earns 15k", "15k, or so they tell me"],
        UNREAD: ["not much", "none of your business", "I have 2 children"],
    },
    "Is your annual income under £18,000?": {True: ["£1,200 a month"], False: ["my monthly pay is £1,900"]},
    "Is your income before tax under £2,000 a month?": {False: ["£2,100 net"], None: ["I take home £900"]},
    "Is your take-home pay over £2,000 a month?": {False: ["£1,900 gross"], None: ["£2,400 before tax"]},
    "Is your rental income over £1,000 a year?": {CHECKED: ["I earn £20,000"]},
    "Does your partner earn over £25,000 a year?": {True: ["she's on 28k"], None: ["I earn 28k"]},
    HOUSEHOLD: {
        True: ["I earn 12k and my wife earns 14k", "25k between us", "we get £2,000 a month", "22000"],
        False: ["I make 22k and she makes 19k", "I earn £35,000", "my husband gets £800 a week", "20k each"],
        None: ["I earn 22k", "I earn 22k and my wife works too", "we each earn 12k", "I get £300 a week, she gets 20k"],
    },
    RENT: {
        True: ["it's £750", "I pay 600", "seven fifty", "£150 a week", "£590, not £950", "it fell from £900 to £700"],
        False: ["2000", "nine fifty", "£200 pw", "it was £700 but it's £850 now", "it rose from £700 to £850"],
        None: ["I earn £700", "£700 or £900", "it used to be £700", "it's gone up £80", "£700 plus a £150 charge"],
    },
    SAVINGS: {
        True: ["none", "no savings", "I don't have any savings", "£1,000 in an ISA and £500 in cash", "a few hundred"],
        False: ["£4,000 in an ISA and £5,000 in shares", "£7,000 in an ISA", "between seven and eight thousand"],
        None: ["£4,000 in an ISA", "I save £200 a month", "I had £9,000", "I owe £9,000", "5 or 6 grand"],
    },
    "Is your profit more than £1,000?": {False: ["I made a loss of £8,000", "-£2,000", "we broke even"]},
    "Is your total claim under £200?": {True: ["2 x £40"], False: ["3 nights at £90 a night"], None: ["£90 a night"]},
    AGE: {
        True: ["I'm 67", "just turned 70", "I'm in my seventies", "I was born in 1950", "I'm 65, my wife is 58"],
        False: ["only 34", "I turn 60 next month", "I'm not over 50", "I'm 61, sorry, I mean 51"],
        None: ["I'm 60", "my wife is 65", "I was 55", "born in 1990", "I'm not 30", "I'm 70 in 15 years"],
    },
    "Have you turned seventy?": {True: ["I'm 83", "I had my 70th birthday last week"], False: ["68"]},
    "Have you had the card for the last 6 months?": {True: ["2 years"], False: ["3 months"]},
    "Is their pay at least £200 a week?": {True: ["I pay him £300 a week"]},
    "Is your turnover under £90,000?": {CHECKED: ["we turn over £60,000"]},
    "Are you 18 or over?": {
        True: ["18", "I turned 18 in May", "I had my twenty-first birthday"],
        False: ["17 and a half", "I'll be 18 in May", "18 next week"],
    },
    "Are you 17 or under?": {True: ["17 and a half"]},
    "Are you under 18 or over 65?": {True: ["I'm 70"], False: ["I'm 40"]},
    "Are you over 60 and retired?": {False: ["I'm 40"], None: ["I'm 70"], CHECKED: ["I'm 70 and retired"]},
    "Are you over 60 or disabled?": {True: ["I'm 70"], None: ["I'm 40"]},
    "Are you a student under 25?": {False: ["I'm 30"], None: ["I'm 20"]},
    "Are you over 60 and is your income under £200 a week?": {False: ["I'm 40"], None: ["I'm 70"]},
    "Are you not over 60?": {True: ["I'm 40"], False: ["I'm 70"]},
    "Aren't you over 60?": {None: ["I'm 70"]},
    "Are you and your partner both over 65?": {
        True: ["I'm 70 and she's 68", "we're both 70"], False: ["I'm 70 and he is 61", "I'm 50"], None: ["I'm 70"],
    },
    "Are you or your partner over 66?": {True: ["my wife is 70"], False: ["I'm 50, she's 52"], None: ["I'm 50"]},
    "Do you have a child under 5?": {True: ["my son is 3"], False: ["my youngest is 7"], None: ["my son is 7"]},
    "Is your child over 4?": {True: ["she's 6"], False: ["he's 6 weeks", "18 months"], None: ["I'm 30"]},
    "Is your baby under 12 months old?": {True: ["8 months"], False: ["she's 2 years old"], None: ["8"]},
    "Is your child 11 or 12 years old?": {True: ["she's 12"], False: ["he's 15"]},
    "Were you under 18 when you left care?": {True: ["I was 17"], None: ["I'm 30"]},
    "Were you born before 6 April 1960?": {True: ["1955"], None: ["I'm 70", "1960"]},
    "Have you lived in the UK for more than 2 years?": {
        True: ["2 years and 3 months", "since 2015", "I moved here 5 years ago"],
        False: ["Only 18 months", "I arrived last month"],
        None: ["since March", "3 years in June", "in 2 years", "I left 10 years ago"],
        UNREAD: ["I'm 40"],
    },
    "Were you abroad for more than 28 days?": {
        True: ["from 1 March to 20 May"], False: ["I left on 3 May and came back on 10 May"], None: ["3 weeks ago"],
    },
    "Do you work 16 or more hours a week?": {
        True: ["three 12-hour shifts a week", "8 hours a day, 3 days a week", "about 40", "I do 37 hours a week"],
        False: ["40 hours/month", "2 hours a day, Monday to Friday", "2 shifts of 6 hours"],
        None: ["3 days a week", "8 hours a day", "9 to 5", "12-hour shifts", "9 hours on Monday and Friday"],
    },
    "Are there at least 4 people in your household?": {
        True: ["I live with 3 other people", "me, my wife and two kids", "there are five of us"],
        False: ["I live alone", "just me and my son", "3"],
        UNREAD: ["we have 2 kids"],
    },
    "Do you have three or more children?": {True: ["two boys and a girl"], False: ["2 kids", "none"], None: ["2 sons"]},
    "Do you weigh more than 150 pounds?": {True: ["12 stone 4", "80kg"], False: ["140 pounds"]},
    "Do you own at least 25% of it?": {True: ["one third", "3 out of 10"], False: ["a fifth"]},
    "Did you buy it in the last 30 days?": {True: ["2 weeks ago", "yesterday"], None: ["a month ago", "on 3 May"]},
    "Is the parcel under 2kg?": {True: ["1500g"], False: ["3 x 1kg"], None: ["1500", "1kg without the box"]},
    "Is their annual pay below £10,000?": {False: ["she's on 28k"]},
    "Does the business have fewer than 50 employees?": {True: ["We have 30 staff"]},
    "Will you be over 60 when it is provided or fitted?": {CHECKED: ["I'm 81"], None: ["I'm 59"]},
    "Did your spouse or partner die within the past 21 months?": {CHECKED: ["my wife passed five years ago"]},
    "Do you have savings or are you over 60?": {None: ["I'm 40"]},
    "Do you pay Class 2 contributions?": {UNREAD: ["I pay 3"]},
    "Did you pay the £50 fee?": {UNREAD: ["I paid £30"]},
}  # fmt: skip
SCENARIOS = {
    AGE: {
        True: ["I am 70.", "My husband is 50. I am 68 and I rent a flat."],
        False: ["My husband is 70. I am 58.", "I am 68. Sorry, I meant 58."],
        None: ["I'm asking for myself. My husband is 70.", "I left care at 17.", "Can I apply if I am 70?"],
        CHECKED: ["I wish I was 70.", "My car is 70 years old.", "If I am 70, I can apply."],
        UNREAD: ["I live at number 80.", "I have 70 sheep."],
    },
    INCOME: {
        True: ["My rent is £2,000 a month. I earn £15,000 a year.", "I used to earn £45,000. Now I earn nothing."],
        False: ["I earn £15,000 a year. I also get a pension of £150 a week."],
        None: ["My rent is £700 a month.", "My savings are £5,000.", "I get £100 a week in benefits."],
        CHECKED: ["I read that the income limit is £15,000.", "I earn £15,000. That is a lie."],
    },
    RENT: {True: ["I pay £500 a month in rent."], CHECKED: ["I pay £300 a month.", "I get £500 a month in rent."]},
    HOUSEHOLD: {
        False: ["I earn £22,000 a year. We have a dog. My wife earns £19,000 a year."],
        None: ["I earn £22,000 a year.", "I earn £22,000 a year. My brother earns £40,000 a year."],
    },
    "Is the gift worth more than $18,000?": {None: ["The gift is a $12,000 car plus $10,000 in cash."]},
    "Have you lived in the UK for more than 2 years?": {
        True: ["I have lived in the UK for ten years."], CHECKED: ["I have lived here for ten years."],
    },
}  # fmt: skip


def outcome(question, statement, **options):
    calculations = calculate(question, statement, **options)
    if not calculations:
        return UNREAD
    answer = by_numbers(calculations, {}).holds
    confirmed = by_numbers(calculations, {check: 1 for calculation in calculations for check in calculation.checks})
    return CHECKED if answer is None and confirmed.holds is not None else answer


@pytest.mark.parametrize(
    ("question", "cases", "is_reply"),
    [(*case, True) for case in REPLIES.items()] + [(*case, False) for case in SCENARIOS.items()],
    ids=[*REPLIES, *SCENARIOS],
)
def test_values_settle_a_limit_only_without_a_guess(question, cases, is_reply):
    expected = {text: result for result, texts in cases.items() for text in texts}
    assert {text: outcome(question, text, is_reply=is_reply) for text in expected} == expected


def test_a_check_states_the_condition_with_the_persons_own_value():
    scenario = "I have a dog. The shop brings me £400 a week."
    check = ("The shop brings me £400 a week.", "My income is £400 a week.")
    assert calculate("Is your annual income under £18,000?", scenario) == [
        Calculation(False, (check,), check[0], Range(20800, 20800))
    ]
    (both,) = calculate(HOUSEHOLD, "I clear up for £22,000 and my wife nurses for £19,000", is_reply=True)
    assert [stated for _, stated in both.checks] == ["I get £22,000.", "My wife gets £19,000."]


def test_a_table_of_numbers_is_left_open():
    assert calculate(SAVINGS, "£5 and " * 2000, is_reply=True) == [Calculation(None)]


def test_the_quote_gives_what_the_question_lacks():
    def answer(question, reply, quote, negated=False):
        return outcome(question, reply, quote=quote, negated=negated, is_reply=True)

    assert answer("Is your income under £900?", "£250 a week", "an income under £900 a month") is False
    assert answer("Is your income under £30,000?", "I earn 20k", "household income is under £30,000") is None
    assert answer("Are you a senior?", "I'm 70", "you are 62 or older") is True
    assert answer("Are you too young?", "I'm 70", "you are 62 or older", negated=True) is False


PERIODS = {"a week": 52, "pw": 52, "every two weeks": 26, "twice a month": 24, "pcm": 12, "a quarter": 4, "pa": 1}
AMOUNTS = st.tuples(st.integers(1, 40_000), st.sampled_from(list(PERIODS)))


@settings(derandomize=True)
@given(AMOUNTS, AMOUNTS, AMOUNTS)
def test_two_incomes_in_any_periods_add_up_and_one_alone_never_says_yes(limit, mine, hers):
    most, first, second = (amount * PERIODS[period] for amount, period in (limit, mine, hers))
    question = "Is your household income under £{:,} {}?".format(*limit)
    alone = "I earn £{} {}".format(*mine)
    if abs(first + second - most) > 1 and abs(first - most) > 1:
        assert outcome(question, "{} and my wife earns £{} {}".format(alone, *hers)) is (first + second < most)
        assert outcome(question, alone) is (False if first > most else None)


WORDS = (
    "I my wife earn am was and or not no , . ? # £ $ 0 5 18 2016 1,000 k a week each times x May to from sorry over "
    "that ago half foot minus - me kids last born since turn under"
).split()
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from(list(REPLIES)) | TEXTS, TEXTS | st.text(), st.booleans())
def test_any_text_can_be_read_and_each_premise_is_the_persons_own(question, statement, is_reply):
    for calculation in calculate(question, statement, is_reply=is_reply):
        assert all(premise in statement for premise, _ in calculation.checks)
