"""Label records in memory, with no Luigi, store or model: python label_in_memory.py"""

from labeling import Turn, Utterance, label

RULE = "You can get the grant if you own your home and you are not a student."
history = [Turn("Do you own your home?", True), Turn("Are you a student?", True)]

(labelled,) = label([Utterance(RULE, "Can I get the grant?", history=history, decision="no")])
for unit, state in zip(labelled.units, labelled.entailment, strict=True):
    print(f"{state:<14}{RULE[unit.start : unit.end]}")
