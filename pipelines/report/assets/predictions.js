// The evaluation report's list of predictions, each with the states that the reader gave its units.

const COMBINATIONS = { single: "", all: "all of ", any: "any of ", mixed: "a mix of " };

const { texts, predictions } = JSON.parse(byId("data").textContent);

function describePrediction(prediction) {
  return [
    element("span", { class: "line" }, prediction.question),
    element(
      "span",
      { class: "tags" },
      chip(`said ${prediction.decision}`, prediction.gold ? "doubt" : ""),
      prediction.gold && chip(`gold ${prediction.gold}`),
      prediction.probability?.toFixed(3),
    ),
  ];
}

// The decisions that a logic allows, given the states of its conditions.
function decisionsBy({ conditions, combination, outcome }, states) {
  const [met, failed] = ["e", "c"].map((state) => conditions.filter((index) => states[index] === state).length);
  const [opposite, count] = [outcome === "yes" ? "no" : "yes", conditions.length];
  if (met === count || (met && combination === "any")) return [outcome];
  if (failed === count || (failed && combination === "all")) return [opposite];
  if (combination === "all" || combination === "any") return ["inquire"];
  return [met && outcome, failed && opposite, met + failed < count && "inquire"];
}

// A reader weighs several readings of the rule. Its likeliest is shown as the reason only if it gives the decision.
function readingOf({ logic, states, decision }) {
  if (!logic?.conditions.length || decision === "irrelevant") return [];
  if (states && !decisionsBy(logic, states).includes(decision)) {
    return [["Why", "No one reading of the rule: the reader weighed several, and its doubts about the states below."]];
  }
  const units = logic.conditions.map((index) => [unitNumber(index), " "]);
  return [["Read as", [`${capital(logic.outcome)} if ${COMBINATIONS[logic.combination]}`, units]]];
}

function statesTable(prediction, view) {
  const isSettled = (index) => prediction.states[index] !== "n" || "ec".includes(prediction.labelled?.[index]);
  const { listed, note } = listedUnits(prediction.units, isSettled);
  const rows = listed.map((index) => {
    const [, , probability, settledBy] = prediction.units[index];
    const [state, label] = [prediction.states[index], prediction.labelled?.[index]];
    const differs = label && label !== "u" && label !== state;
    const labelled = [label && stateChip(label), differs && [" ", element("b", {}, "differs")]];
    return [unitNumber(index), stateChip(state), probability.toFixed(3), settledBy, labelled];
  });
  const saved = () => [
    ["unit_index", "text", "predicted", "probability", "settled_by", "label"],
    ...prediction.units.map(([start, end, probability, settledBy], index) => [
      ...[index, view.quote(start, end), STATES[prediction.states[index]].name, probability, settledBy],
      STATES[prediction.labelled?.[index]]?.name,
    ]),
  ];
  return [
    element("header", {}, element("h4", {}, "Predicted states"), saveButton("states", "Predicted states", saved)),
    table("Predicted states", ["unit", "predicted", "probability", "settled by", "weak label"], rows),
    note,
  ];
}

function predictionDetail(prediction) {
  const view = ruleView(texts[prediction.rule_id], prediction.units);
  const answer = (decision, followUp) => decision && [element("b", {}, capital(decision)), followUp && `: ${followUp}`];
  const said = (turn) => [turn.question, " ", element("b", {}, turn.answer ? "Yes" : "No")];
  const heading = element("h3", {}, "Utterance ", element("code", {}, prediction.utterance_id));
  const tags = element("span", { class: "tags" }, chip(prediction.logical_type), chip(prediction.subset));
  view.draw({ span: prediction.span, states: prediction.states });
  return [
    element("header", {}, heading, tags),
    view.box,
    transcript([
      ["Question", prediction.question],
      ["Scenario", prediction.scenario],
      ...prediction.history.map((turn, index) => [`Turn ${index + 1}`, said(turn)]),
      ["Gold", answer(prediction.gold, prediction.gold_follow_up)],
      ["Predicted", answer(prediction.decision, prediction.follow_up)],
      ...readingOf(prediction),
    ]),
    prediction.units.length > 0 && statesTable(prediction, view),
  ];
}

function predictionRows(matching) {
  const columns = "utterance_id rule_id question scenario gold gold_follow_up decision follow_up probability".split(" ");
  const states = (prediction) => Array.from(prediction.states, (letter) => STATES[letter].name).join(" ");
  const rows = matching.map((prediction) => [...columns.map((name) => prediction[name]), states(prediction)]);
  return [[...columns, "states"], ...rows];
}

const foundPredictions = finder({
  items: predictions,
  noun: "answer",
  placeholder: "Words of a rule, question or scenario, or an id",
  searchText: (prediction) => [
    [prediction.utterance_id, prediction.rule_id, texts[prediction.rule_id], prediction.question, prediction.scenario],
    [prediction.follow_up, prediction.gold_follow_up, prediction.history.map((turn) => turn.question)],
  ],
  filters: {
    Gold: valueOptions(predictions, (prediction) => [prediction.gold]),
    Predicted: valueOptions(predictions, (prediction) => [prediction.decision]),
    "Logical type": valueOptions(predictions, (prediction) => [prediction.logical_type]),
    Subset: valueOptions(predictions, (prediction) => [prediction.subset]),
  },
  orders: {
    "most confident first": (prediction) => -prediction.probability,
    "least confident first": (prediction) => prediction.probability,
  },
  describe: describePrediction,
  detail: predictionDetail,
});

byId("save-predictions").addEventListener("click", () => saveCsv("answers", predictionRows(foundPredictions.listed())));
