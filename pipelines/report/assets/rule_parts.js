// Shows a rule: its text with the conditions marked, and its logic. Python works out every verdict.

const GATES = { all: "All of these", any: "Any of these", not: "This is not so" };
const CONSTANTS = { always: "Always", never: "Never" };
const TRUTHS = { entailment: "true", contradiction: "false" };

const isId = (formula) => typeof formula === "string";
const partsOf = (formula) => ("not" in formula ? [formula.not] : (formula.all ?? formula.any ?? formula.of));
const titled = (title, ...content) => element("div", {}, element("h4", {}, title), content);
const notice = (...words) => element("p", { class: "notice" }, words);
const textBox = () => element("div", { class: "rule-text whole", role: "group", "aria-label": "Rule text" });

// `marks` have a span, a label and perhaps a state. They may overlap, so the text is cut wherever one begins or ends.
function markedText(text, marks, unused = []) {
  const quote = quoter(text);
  const edges = new Set([0, Infinity, ...marks.flatMap(({ span }) => span), ...unused.flat()]);
  const cuts = [...edges].sort((first, second) => first - second);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const holds = ([from, to]) => from <= start && end <= to;
    const over = marks.filter(({ span }) => holds(span));
    if (!over.length)
      return unused.some(holds) ? element("span", { class: "unused" }, quote(start, end)) : quote(start, end);
    const labels = over.filter(({ span }) => span[0] === start).map(({ label }) => label);
    const kinds = ["unit", over.findLast(({ state }) => TRUTHS[state])?.state ?? "", over.length > 1 ? "shared" : ""];
    return element("mark", { class: kinds.join(" "), "data-label": labels.join(", ") }, quote(start, end));
  });
}

// `units` are an answer's, one for each condition, or none.
function markedRule(rule, units = []) {
  const marks = rule.conditions.map(({ span }, index) => ({ span, label: index + 1, state: units[index]?.state }));
  return markedText(rule.rule_text, marks, rule.unused);
}

const unusedHint = (rule) =>
  rule.unused.length > 0 &&
  hint("No condition came from the words with a dotted line. A lost exception is usually there.");

function outline(rule, units = [], formula = rule.logic) {
  if (!rule.conditions.length) return element("li", {}, element("b", {}, CONSTANTS[formula]));
  if (!isId(formula)) {
    const name = "at_least" in formula ? `At least ${formula.at_least} of these` : GATES[Object.keys(formula)[0]];
    return element(
      "li",
      {},
      element("b", {}, name),
      element(
        "ul",
        {},
        partsOf(formula).map((part) => outline(rule, units, part)),
      ),
    );
  }
  const index = rule.conditions.findIndex(({ id }) => id === formula);
  const [{ quote, question, negated, test }, state] = [rule.conditions[index], units[index]?.state];
  const asked = hint(element("code", {}, formula), ` ${test ?? question}`, !test && negated && " Yes makes it false.");
  return element("li", {}, unitNumber(index), ` ${quote} `, TRUTHS[state] && chip(TRUTHS[state], state), asked);
}

function ruleTags(rule) {
  return [
    rule.checked ? chip("checked", "entailment") : chip("unchecked"),
    !rule.checked &&
      rule.certainty !== null &&
      chip(`certainty ${rule.certainty}`, rule.certainty < 0.5 ? "doubt" : ""),
    rule.warnings?.length > 0 && chip("flagged", "doubt"),
  ];
}

function ruleHeader(rule) {
  const tags = element("span", { class: "tags" }, rule.source, chip(`line ${rule.line}`), ruleTags(rule));
  return element("header", {}, element("h3", {}, rule.question), tags);
}
