// The rulebook's page.

const { rules } = JSON.parse(byId("data").textContent);
const GATES = { all: "All of these", any: "Any of these", not: "This is not so" };
const REPLIES = [["Yes", true], ["No", false], ["I don’t know", null]];
const truthClass = (truth) => ({ true: "entailment", false: "contradiction" })[truth] ?? "";

function markedText(rule, known) {
  const quote = quoter(rule.text);
  const inOrder = [...rule.conditions.entries()].sort(([, a], [, b]) => a.span[0] - b.span[0]);
  let reached = 0;
  const parts = inOrder.map(([index, { id, span }]) => {
    const [start, end] = span.map((offset) => Math.max(offset, reached));
    const gap = quote(reached, start);
    reached = end;
    return [gap, element("mark", { class: `unit ${truthClass(known.get(id))}`, "data-label": index + 1 }, quote(start, end))];
  });
  return [parts, quote(reached, Infinity)];
}

function outline(rule, formula, known) {
  const truth = given(formula, known);
  const state = typeof truth === "boolean" && [" ", chip(String(truth), truthClass(truth))];
  if (!isId(formula)) {
    const parts = partsOf(formula).map((part) => outline(rule, part, known));
    return element("li", {}, element("b", {}, GATES[Object.keys(formula)[0]] ?? `At least ${formula.at_least} of these`), state, element("ul", {}, parts));
  }
  const index = rule.conditions.findIndex(({ id }) => id === formula);
  const { quote, question, negated, test } = rule.conditions[index];
  const asked = hint(element("code", {}, formula), ` ${test ?? question}`, !test && negated && " Yes makes it false.");
  return element("li", {}, unitNumber(index), ` ${quote}`, state, asked);
}

function ruleDetail(rule) {
  const text = element("div", { class: "rule-text", tabindex: 0, role: "group", "aria-label": "Rule text" });
  const [tree, dialogue] = [element("ul", { class: "outline" }), element("div", { class: "dialogue" })];
  const conditions = new Map(rule.conditions.map((condition) => [condition.id, condition]));
  const turns = [];

  function change(step) {
    step();
    draw();
    dialogue.querySelector("button")?.focus();
  }

  function draw() {
    const answered = turns.filter(({ answer }) => answer !== null);
    const known = new Map(answered.map(({ id, answer }) => [id, answer !== conditions.get(id).negated]));
    const { verdict, open } = analyse(rule.logic, known);
    const id = open.find((name) => !turns.some((turn) => turn.id === name));
    const dependsOn = `It depends on ${open.map((name) => `“${conditions.get(name).quote}”`).join(" and ")}.`;
    const next = verdict !== null ? ["No", "Yes"][Number(verdict)] : id === undefined ? dependsOn : conditions.get(id).question;
    const said = turns.flatMap((turn) => [["Reader", conditions.get(turn.id).question], ["You", turn.label]]);
    const replies = id === undefined ? [] : REPLIES;
    fill(text, markedText(rule, known));
    fill(tree, outline(rule, rule.logic, known));
    fill(
      dialogue,
      transcript([["You", rule.question], ...said]),
      element("p", { class: "next", role: "status" }, next),
      rule.awaitsReview && hint("This is a trial. A reader gives no answer from this rule until you have checked it."),
      element(
        "div",
        { class: "saves" },
        replies.map(([label, answer]) => button({ onclick: () => change(() => turns.push({ id, label, answer })) }, label)),
        turns.length > 0 && button({ onclick: () => change(() => turns.pop()) }, "Back"),
      ),
    );
  }

  draw();
  const part = (title, content) => element("div", {}, element("h4", {}, title), content);
  return [
    element("header", {}, element("h3", {}, rule.question), element("span", { class: "tags" }, rule.source, chip(`line ${rule.line}`))),
    rule.warnings.map((warning) => element("p", { class: "notice" }, warning)),
    text,
    rule.unused.length > 0 && part("No condition came from", element("ul", {}, rule.unused.map((words) => element("li", {}, words)))),
    element("div", { class: "halves" }, part("The answer is Yes when", tree), part("Try it", dialogue)),
  ];
}

finder({
  items: rules,
  noun: "rule",
  placeholder: "Words of a rule or a question",
  searchText: (rule) => [rule.text, rule.question, rule.source, rule.conditions.map(({ question }) => question)],
  filters: { Show: { flagged: (rule) => rule.warnings.length > 0 } },
  orders: { "as in the file": (rule) => rule.line, "least certain": (rule) => rule.certainty ?? 1 },
  describe: (rule) => [
    element("span", { class: "line" }, rule.question),
    element(
      "span",
      { class: "tags" },
      plural(rule.conditions.length, "condition"),
      rule.certainty !== null && chip(`certainty ${rule.certainty}`, rule.certainty < 0.5 ? "doubt" : ""),
      rule.warnings.length > 0 && chip("flagged", "doubt"),
    ),
  ],
  detail: ruleDetail,
});
