"""What English says of a rule's logic, as log-odds. A few hundred trees are too few to learn it from."""

from model.readers.factored.cues import Cues


def any_prior(cues: Cues) -> float:
    """Return the log-odds that one condition is enough, against all being needed."""
    return _bullets_prior(cues) if len(cues.bullets) > 1 else _inline_prior(cues)


def _bullets_prior(cues: Cues) -> float:
    rule = {name: min(1.0, value) for name, value in cues.of_rule.items()}
    stated = rule["lead_in_one_of"] - rule["lead_in_all_of"]
    stated += (rule["bullets_ends_or"] > 0) - (rule["bullets_ends_and"] > 0)
    demands = max(rule["lead_in_must"] * (1 - rule["lead_in_opens_if"]), rule["bullets_must"] > 0.3)
    names_things = cues.of_rule["bullet_words"] < 8 and rule["bullets_opens_you"] + rule["bullets_opens_verb"] == 0
    return (
        3.0 * stated
        - 1.5 * demands
        - 1.0 * (rule["lead_in_opens_and"] + rule["lead_in_eligible"] * rule["lead_in_opens_purpose"])
        + 1.2 * (names_things + rule["lead_in_example"] + rule["lead_in_negation"])
        + 0.3
    )


def _inline_prior(cues: Cues) -> float:
    score = 0.0
    for index, matches in enumerate(cues.matches):
        earlier = [cues.matches[i] for i in cues.sentence(index) if i < index]
        is_demand = any(before["opens_if"] or before["must"] for before in earlier)
        # "and" joins requirements after "if" or "must"; elsewhere it lists things, each of which qualifies.
        score += 1.3 * matches["opens_or"] + matches["opens_and"] * (-1.3 if is_demand else 0.8)
        score -= 0.7 * (matches["opens_unless"] + matches["opens_relative"] + matches["opens_but"])
    return max(-2.5, min(2.5, score - 0.7 * (len(cues.bullets) == 1)))


def yes_prior(cues: Cues) -> float:
    """Return the log-odds that meeting the conditions means Yes.

    They are high unless one of the rule and the question is negative, and the other is not.
    """
    rule = cues.of_rule
    differs = (rule["polarity_differs"] + rule["sentence_polarity_differs"] + rule["lead_in_polarity_differs"]) / 3
    return 2.5 - 3.0 * differs
