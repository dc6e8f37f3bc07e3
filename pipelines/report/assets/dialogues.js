// The explorer's dialogues: each unit's entailment label, turn by turn.

// Undoes the packing in pipelines/report/explorer.py.
function dialoguesOf(rule) {
  const turns = (packed) => packed.map(([number, yes]) => ({ ...rule.questions[number], answer: yes ? "Yes" : "No" }));
  return rule.dialogues.map(([id, question, scenario, evidence, history, steps, decision, followUp, ...flags]) => ({
    id,
    question: rule.strings[question],
    scenario: rule.strings[scenario],
    evidence: turns(evidence),
    history: turns(history),
    steps: steps.map((step) => rule.strings[step]),
    decision,
    followUp: rule.questions[followUp],
    isPrefix: flags[0] === 1,
    hasConflict: flags[1] === 1,
  }));
}

// A logged dialogue is listed once. The utterances for its beginnings show only when their id is asked for.
function dialoguesPanel(rule, view, words, linkedId) {
  const isNamed = ({ id }) => id === linkedId || words.includes(searchable(id));
  const rank = (one) => (isNamed(one) ? 2 : hasTerms([one.id, one.question, one.scenario], words));
  const dialogues = dialoguesOf(rule).filter((dialogue) => !dialogue.isPrefix || isNamed(dialogue));
  dialogues.sort((a, b) => rank(b) - rank(a) || b.hasConflict - a.hasConflict || b.history.length - a.history.length);
  const shown = element("div", { class: "dialogue" });
  const describe = (dialogue) => [
    element("span", { class: "line" }, dialogue.scenario || dialogue.question),
    element(
      "span",
      { class: "tags" },
      chip(dialogue.decision ?? "unlabelled"),
      dialogue.hasConflict && chip("conflict", "doubt"),
      dialogue.history.map((turn) => turn.answer).join(" → ") || "no turns",
    ),
  ];
  const open = (dialogue) => fill(shown, dialogueDetail(dialogue, rule, view));
  const list = choiceList("Dialogues", dialogues, describe, open);
  return element("div", { class: "panel" }, list, shown);
}

function dialogueDetail(dialogue, rule, view) {
  const { steps, followUp, decision } = dialogue;
  const names = steps.map((_, turn) => (turn ? `turn ${turn}` : dialogue.scenario ? "scenario" : "start"));
  const isSettled = (index) => steps.some((states) => "ec".includes(states[index]));
  const { listed, note } = listedUnits(rule.units, isSettled);
  const said = (turn) => [turn.text, " ", element("b", {}, turn.answer), " ", turn.units.map(unitNumber)];
  const sign = (states, index, turn) => {
    const { name, sign } = STATES[states[index]];
    const kind = turn && steps[turn - 1][index] !== states[index] ? "changed" : "";
    return element("span", { class: `state ${name} ${kind}`, role: "img", "aria-label": name, title: name }, sign);
  };
  const rows = listed.map((index) => [unitNumber(index), ...steps.map((states, turn) => sign(states, index, turn))]);
  const saved = () => [
    ["unit_index", "text", ...names],
    ...rule.units.map((unit, index) => [index, view.quote(...unit), ...steps.map((step) => STATES[step[index]].name)]),
  ];
  view.draw({ span: followUp?.span, states: steps.at(-1) });
  return [
    transcript([
      ["Question", dialogue.question],
      ["Scenario", dialogue.scenario],
      ...dialogue.evidence.map((turn) => ["Evidence", said(turn)]),
      ...dialogue.history.map((turn, index) => [`Turn ${index + 1}`, said(turn)]),
      ["Answer", decision && element("b", {}, followUp?.text ?? capital(decision))],
    ]),
    element("header", {}, element("h4", {}, "Labels, turn by turn"), saveButton("turns", "Labels", saved)),
    table("Labels, turn by turn", ["unit", ...names], rows),
    note,
    element("p", { class: "tags" }, Object.keys(STATES).map(stateChip)),
    hint("Utterance ", element("code", {}, dialogue.id)),
  ];
}
