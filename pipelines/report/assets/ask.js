// The served page for holding a dialogue, about one rule or all of them. It keeps nothing once it is closed.

const rulesLoaded = request("rules").catch(() => []);
let rules = [];
rulesLoaded.then((loaded) => {
  rules = loaded;
  fill(
    byId("questions"),
    [...new Set(rules.map(({ question }) => question))].map((value) => element("option", { value })),
  );
});

const ruleOf = ({ rule }) =>
  rule && rules.find(({ rule_text, question }) => rule_text === rule.rule_text && question === rule.question);

// A bundle has no question for a unit, so it is asked in the unit's own words.
const questionsAbout = (answer, unit, index) =>
  ruleOf(answer)?.conditions[index]?.asks ?? [`${unit.text.replace(/^\W+|[\s.,;:]+$/g, "")}?`];

function ruleBeside(answer, ownText) {
  const [text, rule] = [answer.rule?.rule_text ?? ownText, ruleOf(answer)];
  if (!text) return hint("No rule has that question. Put it another way, or choose “What can I get?”.");
  const marks = answer.units.map(({ start, end, state }, index) => ({ span: [start, end], label: index + 1, state }));
  const logic =
    rule?.gives_verdicts &&
    titled("The answer is Yes when", element("ul", { class: "outline" }, outline(rule, answer.units)));
  return [element("h3", {}, answer.rule?.question ?? "The rule"), fill(textBox(), markedText(text, marks)), logic];
}

function begin(options) {
  const talk = conversation({ typed: true, rules: () => rules, ...options });
  fill(byId("dialogue"), talk.box);
  fill(byId("beside"));
  byId("talk").hidden = false;
  rulesLoaded.then(() => talk.restart(true));
}

function askOne(event) {
  event.preventDefault();
  const opening = {
    rule_text: byId("rule-text")?.value ?? "",
    question: byId("question").value,
    scenario: byId("scenario").value,
  };
  let latest;
  begin({
    ask: async (history) => (latest = await request("answer", { ...opening, history })),
    onAnswer: (answer) => fill(byId("beside"), ruleBeside(answer, opening.rule_text)),
    questionsFor: (unit, index) => questionsAbout(latest, unit, index),
  });
}

// A screening in the form of one answer, whose units are those of all the rules.
function asOneAnswer({ answers, follow_up, unread }) {
  const all = Object.values(answers);
  const units = all.flatMap((answer) =>
    answer.units.map((unit, index) => ({ ...unit, asks: questionsAbout(answer, unit, index) })),
  );
  const granted = all.filter(({ decision }) => decision === "yes").length;
  const text = `The answer is Yes for ${figure(granted)} of ${plural(all.length, "rule")}.`;
  return {
    all,
    text,
    follow_up,
    unread,
    reasons: [],
    units: [...new Map(units.map((unit) => [`${unit.text} ${unit.words}`, unit])).values()],
  };
}

function screened(answer) {
  const [label, kind] = { yes: ["Yes", "entailment"], no: ["No", "contradiction"] }[answer.decision] ?? ["Open", ""];
  const summary = element(
    "summary",
    {},
    chip(label, kind),
    ` ${answer.rule.question}`,
    answer.notice && hint(answer.notice),
  );
  const details = element("details", {}, summary);
  const open =
    answer.decision === "inquire" &&
    hint(answer.follow_up ? `It depends on: ${answer.depends_on.join("; ")}` : answer.text);
  details.addEventListener(
    "toggle",
    () => details.append(element("div", {}, open, reasonsOf(answer), ruleBeside(answer))),
    { once: true },
  );
  return details;
}

function askAll() {
  const [scenario, order] = [byId("scenario").value, ["yes", "inquire", "no"]];
  begin({
    ask: async (history) => asOneAnswer(await request("screen", { scenario, history })),
    onAnswer: ({ all }) =>
      fill(
        byId("beside"),
        order.map((wanted) => all.filter(({ decision }) => decision === wanted).map(screened)),
      ),
    questionsFor: ({ asks }) => asks,
  });
}

byId("opening").addEventListener("submit", askOne);
byId("screen")?.addEventListener("click", askAll);
