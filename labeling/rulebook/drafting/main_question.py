"""Turns an outcome into the question that a person would ask."""

import re

from segmenter.english.contractions import spelled_out
from segmenter.english.person import in_first_person
from segmenter.english.words import uncapitalised

_NO_DECISION = re.compile(
    r"\b(?:depends?|how|what|whether|tell|contact|call|check|find out|report|send"
    r"|provide|give|be asked|be told|be sent|also|should|if|may|might)\b"
    r"|\b(?:of|with|by|up|in|on|at|about|from|an?|the)$|^(?:Will|Do) I (?:get|receive) (?:a letter|an email|half)"
)
_PROCEDURE = (
    r"(?:are|have|had|must|need|would|could|write|ask|let|explain|email|call|phone|confirm|aim|try|think|know|expect"
    r"|recommend|advise|use|look|work|keep|be|get|do)\b"
)
"""What an organisation says that it does, where that decides nothing: "We will write to you if…"."""


def main_question(outcome: str) -> str | None:
    """Return the question that an outcome answers, if any: "You cannot get the grant" gives "Can I get the grant?"."""
    plain = " ".join(spelled_out(outcome).split()).strip(" ,:")
    hedges = r"(?:(?:not|also|only|usually|still|normally|be able to) )*"
    if (match := re.match(rf"(?i)you (?:can|could|may|might|must(?= not)) {hedges}+(\w.+)", plain)) or (
        match := re.match(rf"(?i)(?:only|any|every)\w* ?.{{0,40}}?\b(?:can|may) {hedges}(\w.+)", plain)
    ):
        opening = "Can I"
    elif match := re.match(rf"(?i)((?!we |if |before |when )\w.{{1,40}}?) (?:can|may) {hedges}(\w+.{{4,}})", plain):
        opening = f"Can {uncapitalised(match[1].split()[0], True)} {match[1].partition(' ')[2]}".strip()
        opening = opening.replace("Can your ", "Can my ")
    elif match := re.match(rf"(?i)you (?:will |do )?{hedges}(?:must|have to|need to) {hedges}(\w.+)", plain):
        opening = "Do I have to"
    elif match := re.match(rf"(?i)you (are |will |do |){hedges}+(\w.{{5,}})", plain):
        opening = {"are": "Am I", "will": "Will I"}.get(match[1].lower().strip(), "Do I")
    elif match := re.match(r"(?i)(?:in order )?to (\w.+?)(?:,? you\b.*)?$", plain):
        opening = "Can I"
    elif match := re.match(rf"(?i)we (?:will |can |may |do )?+{hedges}+(?!{_PROCEDURE})(\w+ .{{4,}})", plain):
        opening = "Will you"
    else:
        return None
    asked = re.split(r" [-–—] |,(?!\d)|[:(]| (?:the following|these)\b", match[match.lastindex or 0])[0].strip(" .")
    asked = re.sub(r"(?: (?:for|to|if|and|however|either))+$", "", re.sub(r"\bno\b", "any", asked))
    if _NO_DECISION.search(f"{opening} {asked}"):
        return None
    if opening == "Will you":
        asked = re.sub(r"^(\w+) you\b", r"\1 me", asked)
    return re.sub(r"^Can I be (?=eligible|entitled|exempt)", "Am I ", f"{opening} {in_first_person(asked)}?")
