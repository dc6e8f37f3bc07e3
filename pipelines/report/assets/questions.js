// The explorer's questions: each one's span, and the votes behind it.

// An abstention has no confidence, and comes before everything else.
const confidenceRank = (question) => question.confidence ?? -1;

const RELATIONS = {
  same: "Yes and No both settle this",
  stronger: "Only Yes settles this",
  weaker: "Only No settles this",
};
const isOneWay = ({ relation }) => relation === "stronger" || relation === "weaker";

function confidenceChip(confidence) {
  return confidence < 0 ? chip("abstained", "doubt") : chip(confidence.toFixed(3), confidence < 0.6 ? "doubt" : "");
}

function questionsPanel(rule, view, words) {
  if (!rule.questions.length) return hint("No follow-up question is asked about this rule text.");
  const isSought = (question) => hasTerms([question.text], words);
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
      isOneWay(question) && chip(RELATIONS[question.relation]),
      question.corrected && chip(question.check === "accepted" ? "accepted" : "corrected"),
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
  const nothing = question.corrected ? "checked: the rule has no such condition" : "no condition found";
  const chosen = question.span ? spanButton(question.span, { "aria-current": "true" }) : nothing;
  const weightOf = (name) => (Object.hasOwn(weights, name) ? weights[name] : null);
  const rows = votes.map(([name, span, agrees]) => [
    name,
    span && spanButton(span),
    chip(verdict(span, agrees), agrees ? "entailment" : span ? "contradiction" : "quiet"),
    weightOf(name) ?? "–",
  ]);
  const header = ["function", "span", "vote", "weight"];
  const shown = table("Votes", header, [[element("b", {}, "chosen"), chosen, "", ""], ...rows]);
  const saved = () => [
    header,
    ...votes.map(([name, span, agrees]) => [name, span && view.quote(...span), verdict(span, agrees), weightOf(name)]),
  ];
  const distance = question.distance === null ? "" : `, at edit distance ${question.distance}`;
  view.draw({ span: question.span });
  return [
    element("header", {}, element("h4", {}, "Votes"), saveButton("votes", "Votes", saved)),
    shown,
    hint(`Asked in ${plural(question.utterances, "utterance")}${distance}. Choose a span to mark it in the text.`),
    question.votes.length > 1 &&
      question.votes.some(([name]) => weightOf(name) === null) &&
      hint("A function with no weight gives every unit a score, and the labeller weighs those scores."),
    element("p", { class: "hint" }, button({ class: "save", onclick: () => review(question) }, "Review this")),
  ];
}
