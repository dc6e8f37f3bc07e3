// The list of rules, least certain first, with a search and filters. The page's address holds them, and the open rule.

const RULE_STATES = {
  unchecked: (rule) => !rule.checked,
  checked: (rule) => rule.checked,
  flagged: (rule) => rule.warnings.length > 0,
};
const RULE_ORDERS = {
  "least certain": (rule) =>
    rule.checked ? 2 : rule.gives_verdicts || rule.certainty < 0.5 ? (rule.certainty ?? 1) : -1,
  "as in the file": (rule) => rule.line,
};
const documentOf = (rule) => rule.source.split("#")[0];

// A word counts most in the rule's question, then in a condition, and the whole search in a row counts once more.
function matchScore(rule, terms) {
  const asked = rule.conditions.map(({ quote, question, test }) => [quote, question, test]);
  const fields = [
    [4, [rule.question]],
    [2, asked],
    [1, [rule.rule_text, rule.source]],
  ].map(([weight, texts]) => [weight, haystack(texts)]);
  const scoreOf = (term) => fields.reduce((sum, [weight, text]) => sum + weight * text.includes(term), 0);
  const scores = terms.map(scoreOf);
  return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, scoreOf(terms.join(" ")));
}

// `open` draws a rule. The result can `show` a new list of rules, and say which rule comes `after` the open one.
function ruleQueue(open) {
  let [rules, listed] = [[], []];
  const place = () => new URLSearchParams(location.hash.slice(1));
  const menu = (label) => element("select", { "aria-label": label, onchange: () => filtered() });
  const controls = {
    Search: element("input", {
      type: "search",
      placeholder: "Words of a question or a condition",
      oninput: () => filtered(),
    }),
    Document: menu("Document"),
    State: menu("State"),
    Order: menu("Order"),
  };
  const fields = Object.entries(controls).map(([label, control]) =>
    element("label", {}, element("span", {}, label), control),
  );
  fill(byId("filters"), fields);

  function keepPlace(key) {
    const chosen = Object.entries(controls).filter(([, control]) => control.value && control.selectedIndex !== 0);
    const parts = chosen.map(([label, control]) => [label.toLowerCase(), control.value]);
    history.replaceState(null, "", `#${new URLSearchParams([...(key ? [["rule", key]] : []), ...parts])}`);
  }

  // The rule with this key is listed even if it no longer matches, so that a save does not move it away.
  function filtered(key = null) {
    const [terms, order] = [searchTerms(controls.Search.value), RULE_ORDERS[controls.Order.value]];
    const scores = new Map(rules.map((rule) => [rule, terms.length ? matchScore(rule, terms) : 1]));
    const isInDocument = (rule) => !controls.Document.selectedIndex || documentOf(rule) === controls.Document.value;
    const matches = (rule) =>
      scores.get(rule) && isInDocument(rule) && (RULE_STATES[controls.State.value]?.(rule) ?? true);
    listed = rules.filter((rule) => matches(rule) || rule.key === key);
    listed.sort((first, second) => scores.get(second) - scores.get(first) || order(first) - order(second));
    const left = rules.filter(RULE_STATES.unchecked).length;
    fill(
      byId("match-count"),
      `${figure(listed.length)} of ${plural(rules.length, "rule")}. ${figure(left)} left to check.`,
    );
    fill(byId("detail"), hint("Nothing matches. Clear the search or a filter."));
    keepPlace(null);
    const describe = (rule) => [
      element("span", { class: "line" }, rule.question),
      element("span", { class: "tags" }, ruleTags(rule)),
    ];
    const choose = (rule) => [keepPlace(rule.key), open(rule)];
    fill(
      byId("results"),
      choiceList(
        "Rules",
        listed,
        describe,
        choose,
        Math.max(
          0,
          listed.findIndex((rule) => rule.key === key),
        ),
      ),
    );
    const current = byId("results").querySelector("[aria-current]");
    if (current) current.parentNode.scrollTop = current.offsetTop - current.parentNode.offsetTop - current.offsetHeight;
  }

  function show(newRules = rules, key = place().get("rule")) {
    rules = newRules;
    const documents = [...new Set(rules.map(documentOf))].filter(Boolean).sort();
    const options = {
      Document: ["all", ...documents],
      State: ["all", ...Object.keys(RULE_STATES)],
      Order: Object.keys(RULE_ORDERS),
    };
    for (const [label, control] of Object.entries(controls)) {
      const wanted = place().get(label.toLowerCase()) ?? "";
      if (options[label])
        fill(
          control,
          options[label].map((name) => element("option", { value: name }, name)),
        );
      if (options[label]?.includes(wanted) ?? true) control.value = wanted;
    }
    controls.Document.parentNode.hidden = !documents.length;
    filtered(key);
  }

  function after(key) {
    const at = listed.findIndex((rule) => rule.key === key);
    return (listed[at + 1] ?? listed.find((rule) => rule.key !== key && !rule.checked) ?? listed[at])?.key;
  }

  addEventListener("hashchange", () => place().has("rule") && show());
  return { show, after };
}
