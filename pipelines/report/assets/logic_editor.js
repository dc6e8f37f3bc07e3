// Regroups a rule's logic. Here it is a tree of groups and ids, any of which may be denied.

const OPERATORS = { all: "All of these", any: "Any of these", at_least: "At least…" };

function treeOf(formula, denied = false) {
  if (isId(formula)) return { id: formula, denied };
  if ("not" in formula) return treeOf(formula.not, !denied);
  const operator = "at_least" in formula ? "at_least" : Object.keys(formula)[0];
  return { operator, least: formula.at_least ?? 2, denied, parts: partsOf(formula).map((part) => treeOf(part)) };
}

// An empty group is left out, and a group of one is that one.
function formulaOf({ id, operator, least, denied, parts }) {
  const inner = parts?.map(formulaOf).filter((part) => part !== null);
  const grouped = () => (operator === "at_least" ? { at_least: least, of: inner } : { [operator]: inner });
  const formula = parts ? (inner.length > 1 ? grouped() : (inner[0] ?? null)) : id;
  return denied && formula !== null ? { not: formula } : formula;
}

function rootOf(formula) {
  const tree = treeOf(formula);
  return tree.parts ? tree : { operator: "all", least: 2, denied: false, parts: [tree] };
}

const groupsIn = (node) => (node.parts ? [node, ...node.parts.flatMap(groupsIn)] : []);

function dropFromTree(root, id) {
  for (const group of groupsIn(root)) group.parts = group.parts.filter((part) => part.id !== id);
}

// Draws the tree. Each control changes it in place, and then calls `changed`.
function logicEditor(root, conditions, changed) {
  const groups = groupsIn(root);
  const nameOf = (group) => `Group ${String.fromCharCode(65 + (groups.indexOf(group) % 26))}`;
  const changing = (step) => (event) => [step(event.target), changed()];
  const option = (value, label, isChosen = false) =>
    element("option", { value, ...(isChosen && { selected: "" }) }, label);

  function controls(node, parent, name) {
    const box = element("input", {
      type: "checkbox",
      "aria-label": `Not ${name}`,
      onchange: changing((own) => (node.denied = own.checked)),
    });
    box.checked = node.denied;
    return [element("label", { class: "tick" }, box, "not"), parent && mover(node, parent, name)];
  }

  function mover(node, parent, name) {
    const at = parent.parts.indexOf(node);
    const others = groups.filter((group) => group !== parent && !groupsIn(node).includes(group));
    const isRepeated = groups.flatMap(({ parts }) => parts).filter(({ id }) => id === node.id).length > 1;
    const moves = [
      at > 0 && ["Up", () => parent.parts.splice(at - 1, 2, node, parent.parts[at - 1])],
      [
        "Into a new group",
        () =>
          (parent.parts[at] = {
            operator: parent.operator === "any" ? "all" : "any",
            least: 2,
            denied: false,
            parts: [node],
          }),
      ],
      ...others.map((group) => [`Into ${nameOf(group)}`, () => group.parts.push(...parent.parts.splice(at, 1))]),
      node.parts && !node.denied && ["Ungroup", () => parent.parts.splice(at, 1, ...node.parts)],
      !node.parts && ["Use it twice", () => parent.parts.push({ ...node })],
      !node.parts && isRepeated && ["Take this one out", () => parent.parts.splice(at, 1)],
    ].filter(Boolean);
    const choices = moves.map(([label], index) => option(index, label));
    return element(
      "select",
      { "aria-label": `Move ${name}`, onchange: changing((own) => moves[own.value][1]()) },
      option("", "Move…"),
      choices,
    );
  }

  function drawn(node, parent) {
    if (!node.parts) {
      const index = conditions.findIndex(({ id }) => id === node.id);
      const words = element("span", { class: "line" }, unitNumber(index), ` ${conditions[index].quote}`);
      return element(
        "li",
        {},
        element("div", { class: "inline" }, words, controls(node, parent, `condition ${index + 1}`)),
      );
    }
    const name = nameOf(node);
    const operators = Object.entries(OPERATORS).map(([value, label]) => option(value, label, value === node.operator));
    const menu = element(
      "select",
      { "aria-label": name, onchange: changing((own) => (node.operator = own.value)) },
      operators,
    );
    const counting = { type: "number", min: 1, value: node.least, "aria-label": `How many of ${name}` };
    const least = element("input", { ...counting, onchange: changing((own) => (node.least = Number(own.value))) });
    const row = element(
      "div",
      { class: "inline" },
      element("b", { class: "line" }, name),
      menu,
      node.operator === "at_least" && least,
      controls(node, parent, name),
    );
    return element(
      "li",
      {},
      row,
      element(
        "ul",
        {},
        node.parts.map((part) => drawn(part, node)),
      ),
    );
  }

  return element("ul", { class: "outline" }, drawn(root, null));
}
