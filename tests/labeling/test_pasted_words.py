import pytest

from labeling import CombinedLabeler, Rule
from segmenter import segment
from segmenter.english.words import words_of


def aligned(text, question):
    rule = Rule(text, segment(text))
    alignment = CombinedLabeler().align(rule, [question])[question]
    return alignment, alignment.span and text[slice(*rule.units[alignment.unit_index][:2])]


def stems(text):
    return [word.stem for word in words_of(text)]


@pytest.mark.parametrize(
    ("clean", "pasted"),
    [
        *(("you don't", f"you don{mark}t") for mark in ["’", "‘", "`", "´", "ʼ", "′", "", "''", "\\'", "?", "\ufffd"]),
        *(("you don't", f"you don{mark}t") for mark in ["&#39;", "&amp;#x27;", "â€™", "Ã¢â‚¬â„¢", "\\u2019"]),
        ("you're sure you can't, won't", "youre sure you cant, wont"),
        *(("a pensioner", f"a pen{mark}sioner") for mark in ["\xad", "\u200b", "&shy;", "-\n", "\xad\n", "-\r\n "]),
        ("self-employed part-time", "self-\nemployed part-\ntime"),
        ("unemployed, pre- and post-war", "unem- ployed, pre- and post-war"),
        ("you don't rent", "you don t ~~own~~ rent"),
        ("£50,000 or 50,000", "£50 000 or 50 grand"),
        ("a benefit", "a beneﬁt"),
        ("£5 café", "Â£5 cafÃ©"),
        *(("not a carer", marked) for marked in ["__not__ a carer", "***not*** a carer[3]", "<em>not</em> a carer¹"]),
        ("get Pension Credit", 'get [Pension Credit](/no-help_(uk) "title")'),
        ("65 or 105 or 21st", "sixty-five or one hundred and five or twenty-first"),
        ("£1,500 or £2,500,000 or 7.5", "£1.5k or £2.5 million or 7.50"),
    ],
)  # fmt: skip
def test_pasted_words_are_read_as_the_clean_ones(clean, pasted):
    assert stems(pasted) == stems(clean)


def test_a_words_offsets_are_in_the_text_as_given():
    text = "**Re\xadtired** for twenty two years"
    assert [text[word.start : word.end] for word in words_of(text)] == ["Re\xadtired", "for", "twenty two", "years"]


@pytest.mark.parametrize(
    ("text", "question", "words"),
    [
        ("Rate A is for those aged 18. Rate B is for those aged 42.", "Are you aged forty-two?", "42"),
        ("Pay £5 if you own thirty cows. Pay £9 if you own ninety cows.", "Do you own 90 cows?", "ninety"),
        ("Use A if sales are over $1m. Use B if sales are over $2m.", "Are sales over $2,000,000?", "$2m"),
        ("Apply if you [rent](/own-a-home) or if you own a home.", "Do you own a home?", "you own"),
        ("Apply if you are ill or if you are re-\ntired.", "Are you retired?", "tired"),
    ],
)
def test_a_question_finds_its_unit(text, question, words):
    assert words in aligned(text, question)[1]


@pytest.mark.parametrize(
    ("text", "question", "negated"),
    [
        ("Apply if you are neither a student nor a carer.", "Are you a carer?", True),
        ("Apply if you are neither a student nor a carer.", "Are you a student?", True),
        ("Apply if you are neither a student nor a carer.", "Are you neither a student nor a carer?", False),
        ("You must not smoke, nor may you keep any large pets.", "Do you keep large pets?", True),
        ("Apply if you are not retired nor on leave.", "Are you on leave?", True),
        ("Smoker: No\nDriver: Yes", "Are you a smoker?", True),
        ("Smoker: No\nDriver: Yes", "Are you a driver?", False),
        ("Driver: yes, Smoker: no", "Are you a driver?", False),
        ("* Previous claims - none\n* Age - 18", "Do you have previous claims?", True),
        ("| Test | Needed |\n|---|---|\n| Owns a car | **No** |", "Do you own a car?", True),
        ("* Criminal record? No.\n* Tenant? Yes.", "Do you have a criminal record?", True),
        ("* Criminal record? No.\n* Tenant? Yes.", "Are you a tenant?", False),
        ("* Savings: no more than £500", "Do you have savings?", False),
        ("* Pets: not allowed", "Do you have pets?", True),
        ("You must not:\n* be in debt\n* own a car", "Do you own a car?", True),
        ("Apply if you don't: (a) own a car (b) rent a garage", "Do you rent a garage?", True),
        ("You must not have any of the following:\n* a fine\n* a ban", "Do you have a ban?", True),
        ("You must not:\n* keep a dog if you rent a flat", "Do you rent a flat?", False),
        ("You cannot apply if:\n* you own a car", "Do you own a car?", False),
        ("Apply if the wood is free from rot.", "Does the wood have rot?", True),
        ("Apply if the wood is free from rot.", "Is the wood free of rot?", False),
        ("Apply if you are out of work.", "Do you work?", True),
        ("Fly if you tested negative for flu.", "Do you have flu?", True),
        ("Apply if you are debt-free.", "Are you in debt?", True),
        ("Apply if you get free school meals.", "Do you get school meals?", False),
        ("Apply if you lack a fixed address.", "Do you have a fixed address?", True),
        ("Apply if you lack a fixed address.", "Are you without a fixed address?", False),
        ("Apply in the absence of a deed.", "Is there a deed?", True),
        ("Apply if you have stopped working.", "Are you working?", True),
        ("Apply if you have stopped working.", "Have you stopped working?", False),
        ("Apply if you have yet to graduate.", "Have you graduated?", True),
        ("Apply if you are exempt from tax.", "Are you exempt?", False),
        ("Apply if you earn no more than £900.", "Do you earn £900 or less?", False),
        ("Apply if you earn no more than £900.", "Do you earn over £900?", True),
        ("Apply if your pay does not exceed £900.", "Is your pay at most £900?", False),
        ("Apply if you are not less than 21 years old.", "Are you twenty-one or older?", False),
        ("Apply if you paid no earlier than 1 May.", "Did you pay before May 1st?", True),
        ("Apply if you paid no later than the deadline.", "Did you pay by the deadline?", False),
        ("Apply if you paid no later than the deadline.", "Did you pay after the deadline?", True),
        ("Apply if you paid no later than the deadline.", "Did you meet the deadline?", False),
        ("Apply if you are aged 17 or under.", "Are you aged 18+?", True),
    ],
)
def test_negation_is_read_in_its_many_forms(text, question, negated):
    assert aligned(text, question)[0].negated is negated


@pytest.mark.parametrize(
    ("question", "is_stated"),
    [
        ("Do you keep bees?", False),
        ("Do you work in Leeds?", False),
        ("Do you keep pigs?", True),
        ("Do you work?", True),
    ],
)
def test_a_verb_with_another_object_is_not_a_match(question, is_stated):
    assert (aligned("Register if you keep pigs or you work in York.", question)[0].span is not None) is is_stated
