// The rulebook's static page. Each rule comes with the moments of its dialogue, which Python has worked out.

const CUT_SHORT = "The dialogue is too long for this page. Try it with: clausewise serve --rulebook FILE --edit";

function answerAt(rule, turns) {
  const keyOf = (count) =>
    turns
      .slice(0, count)
      .map(([, reply]) => ({ true: "y", false: "n" })[reply] ?? "?")
      .join("");
  if (!rule.moments[keyOf(turns.length)]) return Promise.reject(new Error(CUT_SHORT));
  const units = rule.conditions.map(() => ({}));
  turns.forEach(([question, reply], place) => {
    const index = rule.moments[keyOf(place)][1];
    const holds = reply !== rule.conditions[index].negated;
    if (reply !== null)
      units[index] = {
        holds,
        state: holds ? "entailment" : "contradiction",
        words: `${question} ${replyLabel(reply)}`,
      };
  });
  const [verdict, asked, named] = rule.moments[keyOf(turns.length)];
  const quotes = named.map((index) => `“${rule.conditions[index].quote}”`);
  return {
    decision: verdict === null ? "inquire" : "verdict",
    text: verdict === null ? `It depends on ${quotes.join(" and ")}.` : ["No", "Yes"][Number(verdict)],
    follow_up: rule.conditions[asked]?.question,
    notice:
      !rule.gives_verdicts && "This is a trial. A reader gives no answer from this rule until you have checked it.",
    reasons: named.map((index) => ({ quote: rule.conditions[index].quote, ...units[index] })),
    unread: [],
    units,
  };
}

function openRule(rule) {
  const [text, tree] = [textBox(), element("ul", { class: "outline" })];
  const onAnswer = ({ units }) => [fill(text, markedRule(rule, units)), fill(tree, outline(rule, units))];
  const trial = conversation({ ask: (turns) => answerAt(rule, turns), onAnswer });
  const halves = element(
    "div",
    { class: "halves" },
    titled("The answer is Yes when", tree),
    titled("Try it", trial.box),
  );
  fill(
    byId("detail"),
    ruleHeader(rule),
    rule.warnings.map((warning) => notice(warning)),
    text,
    unusedHint(rule),
    halves,
  );
  trial.restart();
}

ruleQueue(openRule).show(JSON.parse(byId("data").textContent).rules);
