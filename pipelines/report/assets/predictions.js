// The evaluation report's list of predictions, each with the states that the reader gave its units.

const COMBINATIONS = { single: "", all: "all of ", any: "any of ", mixed: "a mix of " };

const MISSING = "missing";

const { texts, predictions, has_reasons: hasReasons } = JSON.parse(byId("data").textContent);

const decided = (decision, followUp) => decision && [element("b", {}, capital(decision)), followUp && `: ${followUp}`];

function describePrediction(prediction) {
  return [
    element("span", { class: "line" }, prediction.question),
    element(
      "span",
      { class: "tags" },
      chip(prediction.decision === MISSING ? MISSING : `said ${prediction.decision}`, prediction.gold ? "doubt" : ""),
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

// A reader weighs several readings of the rule, so its likeliest need not give its decision.
function readingOf({ logic, states, decision }) {
  if (!logic?.conditions.length || decision === "irrelevant") return null;
  const units = logic.conditions.map((index) => [unitNumber(index), " "]);
  const implied = states ? decisionsBy(logic, states).filter(Boolean) : [decision];
  const differs = `That reading alone gives ${implied.map(capital).join(" or ")}, and not ${capital(decision)}.`;
  return [`${capital(logic.outcome)} if ${COMBINATIONS[logic.combination]}`, units, !implied.includes(decision) && hint(differs)];
}

// The reader's own reasons for one answer, as sentences.
function reasonsOf({ reasons, depends_on: open }) {
  const settled = ({ quote, holds, settled_by: source, words }) =>
    `“${quote}” ${holds ? "holds" : "does not hold"}, by ${source === "scenario" ? "the " : ""}${source}${words && `: “${words}”`}`;
  return [...reasons.map(settled), ...open.map((quote) => `“${quote}” is still open`)];
}

function why(prediction) {
  const lines = reasonsOf(prediction).map((line) => element("p", {}, line));
  if (lines.length || prediction.decision === MISSING) return lines.length > 0 && lines;
  return hasReasons ? "The reader gave no reason for this answer." : "This reader gives no reasons.";
}

function predicted({ decision, follow_up: followUp, gold }) {
  if (decision !== MISSING) return decided(decision, followUp);
  return [decided(MISSING), gold && `. It counts as a question, and so as ${gold === "inquire" ? "right" : "wrong"}.`];
}

function statesTable(prediction, view) {
  const isSettled = (index) => prediction.states[index] !== "n" || "ec".includes(prediction.labelled?.[index]);
  const { listed, note } = listedUnits(prediction.units, isSettled);
  const rows = listed.map((index) => {
    const [, , probability, settledBy, words] = prediction.units[index];
    const [state, label] = [prediction.states[index], prediction.labelled?.[index]];
    const differs = label && label !== "u" && label !== state;
    const labelled = [label && stateChip(label), differs && [" ", element("b", {}, "differs")]];
    return [unitNumber(index), stateChip(state), probability.toFixed(3), [settledBy, words && `: “${words}”`], labelled];
  });
  const saved = () => [
    ["unit_index", "text", "predicted", "probability", "settled_by", "label", "words"],
    ...prediction.units.map(([start, end, probability, settledBy, words], index) => [
      ...[index, view.quote(start, end), STATES[prediction.states[index]].name, probability, settledBy],
      STATES[prediction.labelled?.[index]]?.name,
      words,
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
  const heading = element("h3", {}, "Utterance ", element("code", {}, prediction.utterance_id));
  const tags = element("span", { class: "tags" }, chip(prediction.logical_type), chip(prediction.subset));
  view.draw({ span: prediction.span, states: prediction.states });
  return [
    element("header", {}, heading, tags),
    view.box,
    transcript([
      ["Question", prediction.question],
      ["Scenario", prediction.scenario],
      ...prediction.evidence.map((turn) => ["Evidence", turnSaid(turn)]),
      ...turnLines(prediction.history),
      ["Gold", decided(prediction.gold, prediction.gold_follow_up)],
      ["Predicted", predicted(prediction)],
      ["Why", why(prediction)],
      ["Read as", readingOf(prediction)],
    ]),
    prediction.units.length > 0 && statesTable(prediction, view),
  ];
}

function predictionRows(matching) {
  const columns = "utterance_id rule_id question scenario gold gold_follow_up decision follow_up probability".split(" ");
  const states = (prediction) => Array.from(prediction.states, (letter) => STATES[letter].name).join(" ");
  const rows = matching.map((one) => [...columns.map((name) => one[name]), states(one), reasonsOf(one).join("\n")]);
  return [[...columns, "states", "reasons"], ...rows];
}

const foundPredictions = finder({
  items: predictions,
  noun: "answer",
  placeholder: "Words of a rule, question or scenario, or an id",
  searchText: (prediction) => [
    [texts[prediction.rule_id], prediction.question, prediction.scenario, prediction.follow_up, prediction.gold_follow_up],
    [...prediction.evidence, ...prediction.history].map((turn) => [turn.question, turn.words]),
  ],
  idsOf: (prediction) => [prediction.utterance_id, prediction.rule_id],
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
