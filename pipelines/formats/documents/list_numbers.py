"""A list item's number as a document shows it, since its text may refer to "(b)"."""

_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_NUMERALS = "m cm d cd c xc l xl x ix v iv i".split()


def written(number: int, kind: str) -> str:
    """`kind` is `a`, `A`, `i` or `I`, as in HTML. Any other gives digits."""
    if kind not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    letters = ""
    if kind in "iI":
        for numeral, value in zip(_NUMERALS, _VALUES, strict=True):
            count, number = divmod(number, value)
            letters += numeral * count
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return letters.upper() if kind.isupper() else letters
