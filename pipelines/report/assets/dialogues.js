// The explorer's dialogues: each unit's entailment label, turn by turn.

// These two undo the packing in pipelines/report/explorer.py.
const stringsSaid = ([, question, scenario, , turns]) => [question, scenario, ...turns.flatMap(([q, , words]) => [q, words])];

function dialoguesOf(rule) {
  const aligned = new Map(rule.questions.map((question) => [question.text, question]));
  const turns = (packed) =>
    packed.map(([asked, answer, ...reply]) => {
      const [question, words, reading] = [asked, ...reply].map((number) => rule.strings[number]);
      const { units, relation } = answer === null ? { units: [] } : aligned.get(question);
      return { question, answer, words, reading, units, leavesOpen: relation === (answer ? "weaker" : "stronger") };
    });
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
function dialoguesPanel(rule, view, words, named) {
  const isNamed = ({ id }) => named.includes(searchable(id));
  const isSought = ({ id, question, scenario, history }) =>
    named.some((term) => namesId(term, searchable(id))) ||
    hasTerms([question, scenario, history.map((turn) => [turn.question, turn.words])], words);
  const rank = (one) => (isNamed(one) ? 2 : isSought(one));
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
      dialogue.history.map(({ answer }) => (answer === null ? "unread" : answer ? "Yes" : "No")).join(" → ") || "no turns",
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
  const said = (turn) => [turnSaid(turn), " ", turn.units.map(unitNumber), turn.leavesOpen && [" ", chip("settles nothing")]];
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
      ...turnLines(dialogue.history, said),
      ["Answer", decision && element("b", {}, followUp?.text ?? capital(decision))],
    ]),
    dialogue.history.some(({ answer }) => answer === null) &&
      hint("An unread reply costs the dialogue its later answers. Say what it meant in replies.csv, for --replies."),
    element("header", {}, element("h4", {}, "Labels, turn by turn"), saveButton("turns", "Labels", saved)),
    table("Labels, turn by turn", ["unit", ...names], rows),
    note,
    element("p", { class: "tags" }, Object.keys(STATES).map(stateChip)),
    hint("Utterance ", element("code", {}, dialogue.id)),
  ];
}
