// The evaluation report's list of predictions, each with the states that the reader gave its units.

const COMBINATIONS = { single: "", all: "all of ", any: "any of ", mixed: "a mix of " };

const { texts, predictions } = JSON.parse(byId("data").textContent);

function describePrediction(one) {
  return [
    element("span", { class: "line" }, one.question),
    element(
      "span",
      { class: "tags" },
      chip(`said ${one.decision}`, one.gold ? "doubt" : ""),
      one.gold && chip(`gold ${one.gold}`),
      one.probability.toFixed(2),
    ),
  ];
}

function logicOf({ conditions, combination, outcome }) {
  if (!conditions.length) return "No conditions";
  return [`${capital(outcome)} if ${COMBINATIONS[combination]}`, conditions.map((index) => [unitNumber(index), " "])];
}

function statesTable(one, view) {
  const isSettled = (index) => one.states[index] !== "n" || "ec".includes(one.labelled?.[index]);
  const { listed, note } = listedUnits(one.units, isSettled);
  const rows = listed.map((index) => {
    const [, , probability, settledBy] = one.units[index];
    const [state, label] = [one.states[index], one.labelled?.[index]];
    const differs = label && label !== "u" && label !== state;
    const labelled = [label && stateChip(label), differs && [" ", element("b", {}, "differs")]];
    return [unitNumber(index), stateChip(state), probability.toFixed(2), settledBy, labelled];
  });
  const saved = () => [
    ["unit_index", "text", "predicted", "probability", "settled_by", "label"],
    ...one.units.map(([start, end, probability, settledBy], index) => [
      ...[index, view.quote(start, end), STATES[one.states[index]].name, probability, settledBy],
      STATES[one.labelled?.[index]]?.name,
    ]),
  ];
  return [
    element("header", {}, element("h4", {}, "Predicted states"), saveButton("states", "Predicted states", saved)),
    table("Predicted states", ["unit", "predicted", "probability", "settled by", "weak label"], rows),
    note,
  ];
}

function predictionDetail(one) {
  const view = ruleView(texts[one.rule_id], one.units);
  const answer = (decision, followUp) => decision && [element("b", {}, capital(decision)), followUp && `: ${followUp}`];
  const said = (turn) => [turn.question, " ", element("b", {}, turn.answer ? "Yes" : "No")];
  const heading = element("h3", {}, "Utterance ", element("code", {}, one.utterance_id));
  view.draw({ span: one.span, states: one.states });
  return [
    element("header", {}, heading, element("span", { class: "tags" }, chip(one.logical_type), chip(one.subset))),
    view.box,
    transcript([
      ["Question", one.question],
      ["Scenario", one.scenario],
      ...one.history.map((turn, index) => [`Turn ${index + 1}`, said(turn)]),
      ["Gold", answer(one.gold, one.gold_follow_up)],
      ["Predicted", answer(one.decision, one.follow_up)],
      ["Read as", one.logic && logicOf(one.logic)],
    ]),
    statesTable(one, view),
  ];
}

function predictionRows(found) {
  const columns = "utterance_id rule_id question scenario gold gold_follow_up decision follow_up probability".split(" ");
  const states = (one) => Array.from(one.states, (letter) => STATES[letter].name).join(" ");
  return [[...columns, "states"], ...found.map((one) => [...columns.map((name) => one[name]), states(one)])];
}

const foundPredictions = finder({
  items: predictions,
  noun: "answer",
  placeholder: "Words of a rule, question or scenario, or an id",
  searchText: (one) => [
    [one.utterance_id, one.rule_id, texts[one.rule_id], one.question, one.scenario],
    [one.follow_up, one.gold_follow_up, one.history.map((turn) => turn.question)],
  ],
  filters: {
    Gold: valueOptions(predictions, (one) => [one.gold]),
    Predicted: valueOptions(predictions, (one) => [one.decision]),
    "Logical type": valueOptions(predictions, (one) => [one.logical_type]),
    Subset: valueOptions(predictions, (one) => [one.subset]),
  },
  orders: { "most confident first": (one) => -one.probability, "least confident first": (one) => one.probability },
  describe: describePrediction,
  detail: predictionDetail,
});

byId("save-predictions").addEventListener("click", () => saveCsv("answers", predictionRows(foundPredictions())));
