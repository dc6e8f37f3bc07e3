// A rule's logic when only some conditions are known.

const isId = (formula) => typeof formula === "string";
const partsOf = (formula) => ("not" in formula ? [formula.not] : formula.all ?? formula.any ?? formula.of);
const idsIn = (formula) => (isId(formula) ? [formula] : partsOf(formula).flatMap(idsIn));

// What is left of a formula once the conditions in the map `known` are filled in: true, false or a formula.
function given(formula, known) {
  if (isId(formula)) return known.get(formula) ?? formula;
  const parts = partsOf(formula).map((part) => given(part, known));
  if ("not" in formula) return typeof parts[0] === "boolean" ? !parts[0] : { not: parts[0] };
  const decisive = "any" in formula;
  const open = parts.filter((part) => typeof part !== "boolean");
  if ("at_least" in formula) {
    const needed = formula.at_least - parts.filter((part) => part === true).length;
    return needed < 1 || (needed <= open.length && { at_least: needed, of: open });
  }
  if (parts.includes(decisive)) return decisive;
  return open.length > 1 ? { [decisive ? "any" : "all"]: open } : open[0] ?? !decisive;
}

// The verdict, or null; and the ids that are left. Where an id occurs twice, the reader may need fewer of them.
function analyse(formula, known) {
  const rest = given(formula, known);
  return typeof rest === "boolean" ? { verdict: rest, open: [] } : { verdict: null, open: [...new Set(idsIn(rest))] };
}
