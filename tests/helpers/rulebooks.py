"""A small model-written rulebook, and random logic."""

import itertools
from pathlib import Path

from hypothesis import strategies as st

from labeling.rulebook.formulas import Gate, as_data, with_ids

GRANT = "You can get the grant if you're over 60 or a carer, and do not own your home."
QUESTION, AGE, CARER, OWNER = (
    "Can I get the grant?",
    "Are you over 60?",
    "Do you care for someone?",
    "Do you own your home?",
)
RULEBOOK = f"""\
- rule_text: {GRANT}
  question: {QUESTION}
  conditions:
    - {{id: age, quote: over 60, question: "{AGE}"}}
    - {{id: carer, quote: a carer, question: "{CARER}"}}
    - {{id: tenant, quote: do not own your home, question: "{OWNER}", negated: true}}
  logic: {{all: [{{any: [age, carer]}}, tenant]}}
- rule_text: "You must not fish in the harbour unless you hold a rod licence."
  question: Can I fish in the harbour?
  conditions:
    - {{id: licence, quote: you hold a rod licence, question: "Do you hold a rod licence?"}}
  logic: licence
"""
BENEFITS = Path(__file__).parents[2] / "pipelines" / "sample" / "council" / "benefits.yaml"
OFFLINE = {"embedding_model": "none", "entailment_model": "none", "retrieval_model": "none"}
IDS = "abcde"

formulas = st.recursive(
    st.sampled_from(IDS),
    lambda parts: (
        st.builds(lambda part: Gate("not", (part,)), parts)
        | st.builds(Gate, st.sampled_from(["all", "any"]), st.lists(parts, min_size=1, max_size=3).map(tuple))
    ),
    max_leaves=9,
)
worlds = st.fixed_dictionaries(dict.fromkeys(IDS, st.booleans()))


def by_quotes(rule):
    return as_data(with_ids(rule.logic, lambda name: rule.condition(name).quote))


def truth(formula, world):
    if isinstance(formula, str):
        return world[formula]
    values = [truth(operand, world) for operand in formula.operands]
    return {"all": all(values), "any": any(values), "not": not values[0]}[formula.operator]


def completions(known):
    """Every world that agrees with what is known."""
    return [dict(zip(IDS, values, strict=True)) | known for values in itertools.product((True, False), repeat=len(IDS))]


def can_matter(formula, known, name):
    flips = (truth(formula, world) != truth(formula, world | {name: not world[name]}) for world in completions(known))
    return name not in known and any(flips)
