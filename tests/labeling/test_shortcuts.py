"""Each quick check that spares a text from being read for numbers or dates hides none."""

import re
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.quantities import dates
from segmenter.english import numerals

PIECES = (
    "zero one Two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen twenty thirty forty "
    "fifty eighty ninety hundred thousand million billion first second third fifth ninth twelfth a and half ½ "
    "1/2 quarter of dozen couple grand twice once per year weeks 1 06 2016 April SEPT may in"
).split()
words = st.tuples(st.sampled_from(PIECES), st.sampled_from("    -/."))
ALWAYS = re.compile("")


@settings(max_examples=1_000)
@given(st.lists(words.map("".join), max_size=5).map("".join))
def test_shortcuts_change_nothing(text):
    def read():
        return numerals.in_figures(text, 0, len(text)).text, dates.find_dates(text)

    quick = read()
    with (
        mock.patch.multiple(numerals, _MAY_HAVE_PHRASE=ALWAYS, _MAY_SPELL_NUMBER=ALWAYS),
        mock.patch.object(dates, "_MAY_HAVE_DATE", ALWAYS),
    ):
        assert read() == quick
