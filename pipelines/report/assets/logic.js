// A rule's logic when only some conditions are known. labeling/rulebook/logic.py does the same for the reader.

const isId = (formula) => typeof formula === "string";
const partsOf = (formula) => ("not" in formula ? [formula.not] : formula.all ?? formula.any);
const idsIn = (formula) => (isId(formula) ? [formula] : partsOf(formula).flatMap(idsIn));

// What is left of a formula once the conditions in the map `known` are filled in: true, false or a formula.
function given(formula, known) {
  if (isId(formula)) return known.get(formula) ?? formula;
  const parts = partsOf(formula).map((part) => given(part, known));
  if ("not" in formula) return typeof parts[0] === "boolean" ? !parts[0] : { not: parts[0] };
  const decisive = "any" in formula;
  const open = parts.filter((part) => typeof part !== "boolean");
  if (parts.includes(decisive)) return decisive;
  return open.length > 1 ? { [decisive ? "any" : "all"]: open } : open[0] ?? !decisive;
}

// The verdict, or null; and the ids that can still change it, which are those of the reduced decision diagram.
function analyse(formula, known) {
  const order = [...new Set(idsIn(formula))];
  const [nodes, seen, tested] = [new Map(), new Map(), new Set()];

  function node(rest) {
    if (typeof rest === "boolean") return Number(rest);
    const key = JSON.stringify(rest);
    if (!seen.has(key)) {
      const present = new Set(idsIn(rest));
      const id = order.find((name) => present.has(name));
      const [ifFalse, ifTrue] = [false, true].map((truth) => node(given(rest, new Map([[id, truth]]))));
      const name = JSON.stringify([id, ifFalse, ifTrue]);
      if (ifFalse !== ifTrue) tested.add(id);
      if (ifFalse !== ifTrue && !nodes.has(name)) nodes.set(name, nodes.size + 2);
      seen.set(key, nodes.get(name) ?? ifTrue);
    }
    return seen.get(key);
  }

  const root = node(given(formula, known));
  return { verdict: root < 2 ? root === 1 : null, open: order.filter((id) => tested.has(id)) };
}
