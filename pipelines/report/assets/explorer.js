// The dataset report's explorer of rule texts.

const PREVIEW_CHARACTERS = 200;
const PANELS = { Questions: questionsPanel, Dialogues: dialoguesPanel };

const rules = JSON.parse(byId("data").textContent);
let openPanel = "Questions";

// A rule text with no questions has nothing to doubt, so it comes last.
for (const rule of rules) {
  rule.leastConfidence = rule.questions.reduce((least, question) => Math.min(least, confidenceRank(question)), 2);
}

const itemsOf = (rule) => rule.questions.map((question) => ({ rule, question, key: keyOf(rule.id, question.text) }));
const reviewItems = rules.flatMap(itemsOf);
const bringUp = reviewQueue(reviewItems);
if (byId("scenario-queue")) scenarioQueue(rules.flatMap(scenarioItems));
const review = (question) => bringUp(reviewItems.find((item) => item.question === question));

function describeRule(rule) {
  const preview = quoter(rule.text)(0, PREVIEW_CHARACTERS).replace(/^#+\s*/, "").replace(/\s*\n[\s*#]*/g, " · ");
  const sizes = `${plural(rule.questions.length, "question")} · ${rule.splits.join(", ")}`;
  return [
    element("span", { class: "line" }, preview),
    element("span", { class: "tags" }, rule.questions.length > 0 && confidenceChip(rule.leastConfidence), sizes),
  ];
}

function ruleDetail(rule, words, named) {
  const view = ruleView(rule.text, rule.units);
  const panel = element("div", {});
  const sizes = { Questions: rule.questions.length, Dialogues: rule.dialogues.filter((packed) => !packed.at(-2)).length };
  const tabs = element("div", { class: "tabs" });

  function open(name, tab) {
    openPanel = name;
    makeCurrent(tabs, tab);
    view.draw();
    fill(panel, PANELS[name](rule, view, words, named));
  }

  for (const name of Object.keys(PANELS)) {
    const tab = button({ onclick: () => open(name, tab) }, `${name} (${figure(sizes[name])})`);
    tabs.append(tab);
    if (name === openPanel) open(name, tab);
  }
  const facts = [...rule.splits, rule.layout, ...rule.types].map((fact) => chip(fact));
  const heading = element("h3", {}, "Rule text ", element("code", {}, rule.id));
  const sources = rule.sources.length > 0 && hint(`From ${rule.sources.join(", ")}`);
  const documents = rule.documents.map((place) => hint(`In ${place.join(" › ")}`));
  const header = element("header", {}, heading, element("span", { class: "tags" }, facts));
  return [header, view.box, documents, sources, tabs, panel];
}

function ruleRows(matchingRules) {
  const header = "rule_id splits logical_types layout units questions utterances least_confidence rule_text";
  const rows = matchingRules.map((rule) => [
    ...[rule.id, rule.splits.join(" "), rule.types.join(" "), rule.layout],
    ...[rule.units.length, rule.questions.length, rule.utterances],
    rule.leastConfidence >= 0 && rule.leastConfidence <= 1 ? rule.leastConfidence : null,
    rule.text.length <= LONGEST_CELL ? rule.text : "(too long for a cell: see rules/)",
  ]);
  return [header.split(" "), ...rows];
}

const anyQuestion = (test) => (rule) => rule.questions.some(test);
const flags = {
  "an abstention": anyQuestion((question) => !question.span && !question.corrected),
  "votes that differ": anyQuestion((question) => question.votes.some(([, span, agrees]) => span && !agrees)),
  "a negation": anyQuestion((question) => question.negated),
  "a stronger or weaker question": anyQuestion(isOneWay),
  "a correction": anyQuestion((question) => question.corrected && question.check !== "accepted"),
  "an accepted label": anyQuestion((question) => question.check === "accepted"),
  "a span unlike gold": anyQuestion((question) => question.gold?.agrees === false),
  "answers that conflict": (rule) => rule.dialogues.some((packed) => packed.at(-1)),
};

const ruleFinder = finder({
  items: rules,
  noun: "rule text",
  placeholder: "Words of a rule, question or scenario, or an id",
  searchText: (rule) => [
    [rule.text, rule.sources, rule.documents, rule.questions.map((question) => question.text)],
    [...new Set(rule.dialogues.flatMap(stringsSaid))].map((number) => rule.strings[number]),
  ],
  idsOf: (rule) => [rule.id, ...rule.sources, ...rule.documents.map(([file]) => file), ...rule.dialogues.map(([id]) => id)],
  filters: {
    Split: valueOptions(rules, (rule) => rule.splits),
    "Logical type": valueOptions(rules, (rule) => rule.types),
    Document: valueOptions(rules, (rule) => rule.documents.map(([file]) => file)),
    Layout: valueOptions(rules, (rule) => [rule.layout]),
    With: Object.fromEntries(Object.entries(flags).filter(([, test]) => rules.some(test))),
  },
  orders: {
    "least confident first": (rule) => rule.leastConfidence,
    "most utterances first": (rule) => -rule.utterances,
    "most units first": (rule) => -rule.units.length,
  },
  describe: describeRule,
  detail: ruleDetail,
});

byId("save-rules").addEventListener("click", () => saveCsv("rule_texts", ruleRows(ruleFinder.listed())));
byId("save-questions").addEventListener("click", () => {
  const listed = ruleFinder.listed().flatMap(itemsOf);
  listed.sort((first, second) => confidenceRank(first.question) - confidenceRank(second.question));
  saveCsv("questions", sheetRows(listed, reviewItems));
});
for (const link of document.querySelectorAll("[data-find]")) {
  link.addEventListener("click", () => {
    openPanel = "Dialogues";
    ruleFinder.show(link.dataset.find);
  });
}
// Following a link moves the focus to its target, so this waits for that.
document.querySelector('nav [href="#review"]').addEventListener("click", () => setTimeout(bringUp));
