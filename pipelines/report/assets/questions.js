// The explorer's questions: each one's span, and the votes behind it.

const NO_CONDITION = "(none)";

// An abstention has no confidence, and comes before everything else.
const confidenceRank = (question) => question.confidence ?? -1;

function confidenceChip(confidence) {
  return confidence < 0 ? chip("abstained", "doubt") : chip(confidence.toFixed(2), confidence < 0.6 ? "doubt" : "");
}

function questionsPanel(rule, view, words) {
  if (!rule.questions.length) return hint("No follow-up question is asked about this rule text.");
  const isSought = (question) => words.length > 0 && words.every((word) => question.text.toLowerCase().includes(word));
  const questions = [...rule.questions].sort(
    (a, b) => isSought(b) - isSought(a) || confidenceRank(a) - confidenceRank(b),
  );
  const votes = element("div", { class: "votes" });
  const describe = (question) => [
    element("span", { class: "line" }, question.text),
    element(
      "span",
      { class: "tags" },
      confidenceChip(confidenceRank(question)),
      question.units.map(unitNumber),
      question.negated && chip("negated"),
      question.corrected && chip("corrected"),
      question.gold?.agrees === false && chip("differs from gold", "doubt"),
    ),
  ];
  const list = choiceList("Questions", questions, describe, (question) => fill(votes, votesOf(question, view)));
  return element("div", { class: "panel" }, list, votes);
}

function votesOf(question, view) {
  const votes = [...question.votes];
  if (question.gold) votes.push(["gold span", question.gold.span, question.gold.agrees]);
  const verdict = (span, agrees) => (agrees ? "agrees" : !span ? "abstains" : question.span ? "differs" : "overruled");
  const spanButton = (span, attributes = {}) => {
    const show = (event) => {
      makeCurrent(shown, event.currentTarget);
      view.draw({ span });
    };
    return button({ class: "quote", onclick: show, ...attributes }, view.quote(...span));
  };
  const chosen = question.span ? spanButton(question.span, { "aria-current": "true" }) : "no condition found";
  const rows = votes.map(([name, span, agrees]) => [
    name,
    span && spanButton(span),
    chip(verdict(span, agrees), agrees ? "entailment" : span ? "contradiction" : "quiet"),
  ]);
  const shown = table("Votes", ["function", "span", "vote"], [[element("b", {}, "chosen"), chosen, ""], ...rows]);
  const saved = () => [
    ["function", "span", "vote"],
    ...votes.map(([name, span, agrees]) => [name, span && view.quote(...span), verdict(span, agrees)]),
  ];
  const distance = question.distance === null ? "" : `, at edit distance ${question.distance}`;
  view.draw({ span: question.span });
  return [
    element("header", {}, element("h4", {}, "Votes"), saveButton("votes", "Votes", saved)),
    shown,
    hint(`Asked in ${plural(question.utterances, "utterance")}${distance}. Choose a span to mark it in the text.`),
  ];
}

// In the form that --corrections reads: a row counts once its quote is filled in.
// With its rule text, it can follow its words through a later edit.
function questionRows(rules) {
  const header =
    "rule_id question suggested quote negated suggested_negated confidence corrected utterances rule_text spans";
  const pairs = rules.flatMap((rule) => {
    const quote = quoter(rule.text);
    return rule.questions.map((question) => ({ rule, quote, question }));
  });
  pairs.sort((first, second) => confidenceRank(first.question) - confidenceRank(second.question));
  const rows = pairs.map(({ rule, quote, question }) => [
    ...[rule.id, question.text, question.span ? quote(...question.span) : NO_CONDITION, "", ""],
    ...[question.negated, question.confidence, question.corrected, question.utterances],
    ...[rule.text.length <= LONGEST_CELL ? rule.text : "(too long for a cell: see rules/)", ""],
  ]);
  return [header.split(" "), ...rows];
}
