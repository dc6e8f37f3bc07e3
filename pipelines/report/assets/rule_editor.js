// Edits one rule. Each change is tried on the server at once, and stays in this tab until it is saved.

function editOf({ key, version, question, conditions, logic, checked }) {
  const own = conditions.map(({ id, quote, question, negated, test }) => ({ id, quote, question, negated, test }));
  return { key, version, question, conditions: own, logic, checked, examples: [] };
}

// The edit that this tab holds for a rule, or a fresh one. It survives a reload, and a change elsewhere.
const heldEdit = (rule) => JSON.parse(sessionStorage.getItem(`edit ${rule.key}`)) ?? editOf(rule);
const dropEdit = (key) => sessionStorage.removeItem(`edit ${key}`);

// `save` takes an edit. The result has the rule's `parts` to show, its `edit`, and adds a condition from the selection.
function ruleEditor(saved, facts, save, report) {
  const edit = heldEdit(saved);
  const root = edit.conditions.length ? rootOf(edit.logic) : { operator: "all", least: 2, denied: false, parts: [] };
  const [text, state, unusedList, conditionList, logicBox] = [
    textBox(),
    ...Array.from({ length: 4 }, () => element("div", {})),
  ];
  const words = marker(saved.rule_text, []);
  let [shown, selected, ending] = [saved, null, null];

  const scenario = element("input", {
    "aria-label": "Scenario",
    placeholder: "What the person says first",
    onchange: () => trial.restart(),
  });
  const trial = conversation({
    typed: true,
    rules: () => [shown],
    questionsFor: (unit, index) => shown.conditions[index].asks,
    async ask(history) {
      const tried = await request("edit/trial", { edit, dialogue: { scenario: scenario.value, history } }).catch(
        (error) => {
          drawState([error.message]);
          throw new Error("This cannot be tried until the fault above is mended.");
        },
      );
      shown = tried.rule;
      return tried.answer;
    },
    onAnswer(answer, history) {
      ending = {
        scenario: scenario.value,
        history,
        answer: answer.decision === "inquire" ? (answer.follow_up ?? "Inquire") : answer.text,
      };
      drawText(answer.units);
      drawState(shown.warnings);
    },
  });

  function changed() {
    sessionStorage.setItem(`edit ${edit.key}`, JSON.stringify(edit));
    trial.restart();
  }

  // The controls are drawn afresh, so the focus is handed to the new one of the same name.
  function regrouped() {
    const focused = document.activeElement.getAttribute("aria-label");
    edit.logic = formulaOf(root) ?? "never";
    drawControls();
    const same = [...logicBox.querySelectorAll("[aria-label]")].find(
      (control) => control.getAttribute("aria-label") === focused,
    );
    if (!document.activeElement.closest("#detail")) (same ?? byId("detail")).focus({ preventScroll: true });
    changed();
  }

  async function conditionAt(span) {
    if (!span) throw new Error("Select some words of the rule text first.");
    return request("edit/condition", {
      key: edit.key,
      version: edit.version,
      span,
      taken: edit.conditions.map(({ id }) => id),
    });
  }

  async function add(span = selected) {
    const condition = await conditionAt(span);
    edit.conditions.push(condition);
    root.parts.push({ id: condition.id, denied: false });
    selected = null;
    regrouped();
  }

  async function move(condition) {
    condition.quote = (await conditionAt(selected)).quote;
    selected = null;
    regrouped();
  }

  function remove(condition) {
    edit.conditions = edit.conditions.filter((other) => other !== condition);
    dropFromTree(root, condition.id);
    regrouped();
  }

  function field(label, owner, key, name = label) {
    const input = element("input", {
      "aria-label": name,
      value: owner[key],
      oninput: () => (owner[key] = input.value),
      onchange: changed,
    });
    return element("label", {}, label, input);
  }

  function conditionCard(condition, index) {
    const name = (part) => `${part} of condition ${index + 1}`;
    const negated = element("input", {
      type: "checkbox",
      onchange: () => [(condition.negated = negated.checked), changed()],
    });
    negated.checked = condition.negated;
    const isTest = condition.test !== null;
    const swap = () => [(condition.test = isTest ? null : ""), regrouped()];
    return element(
      "fieldset",
      { class: "fields" },
      element("legend", {}, unitNumber(index), " ", element("code", {}, condition.id)),
      field("Words", condition, "quote", name("Words")),
      isTest
        ? [field("Test", condition, "test", name("Test")), hint(`Facts: ${facts.join(", ")}`)]
        : field("Question", condition, "question", name("Question")),
      element(
        "div",
        { class: "inline" },
        !isTest && element("label", { class: "tick" }, negated, "Yes makes it false"),
        button({ class: "link", onclick: () => move(condition).catch(report) }, "Move to the selected words"),
        facts.length > 0 && button({ class: "link", onclick: swap }, isTest ? "Ask a question" : "Use a test"),
        button(
          { class: "link", "aria-label": `Remove condition ${index + 1}`, onclick: () => remove(condition) },
          "Remove",
        ),
      ),
    );
  }

  function drawControls() {
    const choices = Object.entries(CONSTANTS).map(([value, label]) => element("option", { value }, label));
    const constant = element(
      "select",
      { "aria-label": "Logic", onchange: () => [(edit.logic = constant.value), changed()] },
      choices,
    );
    constant.value = edit.logic;
    fill(conditionList, edit.conditions.map(conditionCard));
    fill(logicBox, edit.conditions.length ? logicEditor(root, edit.conditions, regrouped) : constant);
  }

  function drawText(units) {
    const quote = quoter(shown.rule_text);
    const adders = shown.unused.map((span) =>
      element(
        "li",
        {},
        `${quote(...span)} `,
        button({ class: "link", onclick: () => add(span).catch(report) }, "Make it a condition"),
      ),
    );
    if (getSelection().isCollapsed || !text.firstChild || !selected) fill(text, markedRule(shown, units));
    fill(
      unusedList,
      adders.length > 0 &&
        element(
          "details",
          {},
          element(
            "summary",
            { class: "hint" },
            `${plural(adders.length, "sentence")} gave no condition (dotted). A lost exception is usually there.`,
          ),
          element("ul", {}, adders),
        ),
    );
  }

  function drawState(faults) {
    const discard = button({ class: "link", onclick: () => save(null) }, "Discard them");
    const isEdited = JSON.stringify(edit) !== JSON.stringify(editOf(saved));
    fill(
      state,
      faults.map((fault) => notice(fault)),
      isEdited && element("p", { class: "hint unsaved" }, "Your changes are not saved yet. ", discard),
    );
  }

  // A tap on a button clears the selection before the click arrives, so the last one is kept.
  document.onselectionchange = () => (selected = words.selectedIn(text) ?? selected);
  const keep = button({ onclick: () => ending && save({ ...edit, examples: [ending] }) }, "Keep as an example");
  drawText([]);
  drawControls();
  trial.restart();
  const parts = [
    state,
    text,
    unusedList,
    element(
      "div",
      { class: "halves" },
      titled(
        "Conditions",
        element("div", { class: "fields" }, field("The rule’s question", edit, "question")),
        conditionList,
      ),
      element(
        "div",
        {},
        titled("The answer is Yes when", logicBox),
        titled(
          "Try it",
          scenario,
          trial.box,
          element("div", { class: "saves bare" }, keep, hint(`${plural(saved.examples, "example")} so far`)),
        ),
      ),
    ),
  ];
  return { parts, edit, add };
}
