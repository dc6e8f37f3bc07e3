// The queue of labels that scenarios gave: one unit under one scenario at a time, by keyboard.

const SCENARIO_CHECK = "clausewise scenario ";
const HOLDS = { e: "Yes", c: "No", n: "Open" };

const scenarioKey = (row) => SCENARIO_CHECK + JSON.stringify([row.rule_id, row.scenario, row.condition]);
const appliedScenarios = new Map(labelling.scenarios.map((row) => [scenarioKey(row), row]));

// The later of the build's row and the browser's.
function scenarioRow(key) {
  const [kept, built] = [stored(key), appliedScenarios.get(key)];
  return kept && kept.checked_at > (built?.checked_at ?? "") ? kept : built;
}

// Every check, whether or not this page has its scenario.
function scenarioRows() {
  const names = [...entryNames(), ...unstored.keys()].filter((name) => name.startsWith(OWN + SCENARIO_CHECK));
  const keys = new Set([...appliedScenarios.keys(), ...names.map((name) => name.slice(OWN.length))]);
  return Array.from(keys, scenarioRow).filter(Boolean);
}

// This undoes the packing in pipelines/report/explorer.py.
function scenarioItems(rule) {
  return rule.scenarios.map(([scenario, words, unit, suggested, probability, votes]) => {
    const row = { rule_id: rule.id, scenario: rule.strings[scenario], condition: quoter(rule.text)(...rule.units[unit]) };
    return { rule, row, key: scenarioKey(row), words: rule.strings[words], unit, suggested, probability, votes };
  });
}

function scenarioDetail({ rule, row, key, words, unit, suggested, probability, votes }) {
  const view = ruleView(rule.text, rule.units);
  view.draw({ span: rule.units[unit] });
  const shares = votes.map(([name, holds, fails]) => [
    rule.strings[name],
    ...[holds, fails, Math.max(0, 1 - holds - fails)].map((share) => share.toFixed(2)),
  ]);
  const holds = scenarioRow(key)?.holds;
  return [
    transcript([
      ["Scenario", row.scenario],
      ["Words", words !== row.scenario && words],
    ]),
    view.box,
    element(
      "p",
      { class: "tags", "aria-live": "polite" },
      element("b", {}, `Does the scenario make “${row.condition}” true?`),
      chip(`suggested: ${HOLDS[suggested]}, ${probability.toFixed(2)}`, STATES[suggested].name),
      holds && chip(holds === WITHDRAWN ? "withdrawn" : `checked: ${holds}`),
    ),
    shares.length > 0 && table("Votes", ["vote", "Yes", "No", "Open"], shares),
  ];
}

function scenarioQueue(all) {
  const items = [...new Map(all.map((item) => [item.key, item])).values()].sort((a, b) => a.probability - b.probability);
  const isSet = ({ key }) => ![undefined, WITHDRAWN].includes(scenarioRow(key)?.holds);
  const names = ["least certain first", "those checked"].map((name) => element("option", {}, name));
  const order = element("select", { "aria-label": "Order of scenarios", onchange: restart }, names);
  const [card, progress, body] = [byId("scenario-queue"), element("p", { role: "status" }), element("div", {})];
  let [trail, item] = [[], null];

  function restart() {
    trail = [];
    next();
  }

  function next() {
    const passed = new Set(trail.map((step) => step.item));
    show(items.find((one) => !passed.has(one) && isSet(one) === (order.selectedIndex === 1)));
  }

  function show(chosen) {
    item = chosen;
    fill(progress, `${figure(items.filter(isSet).length)} of ${plural(items.length, "label")} checked`);
    fill(body, item ? scenarioDetail(item) : hint("Nothing is left in this queue."));
  }

  // Later than the check that it replaces, so that it overrules the files that have that one.
  function record({ key, row }, holds) {
    const at = Math.max(Date.now(), (Date.parse(scenarioRow(key)?.checked_at) || 0) + 1);
    store(key, { ...row, holds, checked_at: new Date(at).toISOString() });
  }

  function answer(holds) {
    const before = scenarioRow(item.key)?.holds ?? WITHDRAWN;
    const isChanged = Boolean(holds) && holds !== before;
    trail.push({ item, before, isChanged });
    if (isChanged) record(item, holds);
    next();
  }

  function undo() {
    const step = trail.pop();
    if (step?.isChanged) record(step.item, step.before);
    if (step) show(step.item);
  }

  const commands = {
    enter: ["Accept and go on", () => answer(isSet(item) ? null : HOLDS[item.suggested])],
    y: ["Yes, true", () => answer(HOLDS.e)],
    n: ["No, false", () => answer(HOLDS.c)],
    o: ["Open", () => answer(HOLDS.n)],
    s: ["Skip", () => answer(null)],
    u: ["Undo", undo],
    w: ["Withdraw", () => answer(WITHDRAWN)],
    d: ["Download all checks", () => saveCsv("corrections", sheetRows([], reviewItems))],
  };
  const buttons = keyCommands(card, commands, (key) => item || "ud".includes(key));
  fill(card, element("header", {}, progress, order), body, element("div", { class: "saves" }, buttons));
  addEventListener("storage", () => show(item));
  next();
}
