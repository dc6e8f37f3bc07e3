"""Each quick way round a slow pattern gives what the pattern would."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from segmenter import markers, units
from segmenter.english import cleaning as plain
from segmenter.english import sentences as stops

PIECES = (
    "you re|they|ll|do|n|t|ca|N|T|are|must|the|rent|If|Page|o|a|iv|no|etc|1|12|000|£|$|(|)|*|#|-|--|:|;|,|.|?|!|'|’|–"
    "|‘|”|“|s| | | | |\n|\n|\n\n|. |* |dont|isnt|havent|mustnt|wont|hadnt|(a) |(b) |1. |2. "
    "|want|arent|werent|U.S|Ltd|Credit|4.25|viii"
).split("|")
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
ALWAYS, NEVER = re.compile(""), re.compile("(?!)")


@settings(max_examples=2_000)
@given(texts)
def test_shortcuts_change_nothing(text):
    def read():
        return markers.inline_markers(text, 0, len(text)), stops.sentence_spans(text, 0, len(text))

    quick, kept = read(), (markers._MAY_MARK, stops._PLAIN_END)
    markers._MAY_MARK, stops._PLAIN_END = ALWAYS, NEVER
    try:
        assert read() == quick
    finally:
        markers._MAY_MARK, stops._PLAIN_END = kept
    assert plain.plain_copy(text).text == plain._cleaned(text).text
    assert units.words_in(text) == units._WORD.findall(text)
    assert units.word_spans(text) == [match.span() for match in units._WORD.finditer(text)]
