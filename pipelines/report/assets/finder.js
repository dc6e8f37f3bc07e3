// A search box and filters over a list, with the chosen item's detail beside it.

// The options of a filter on a field: each value that some item has.
function valueOptions(items, valuesOf) {
  const values = [...new Set(items.flatMap(valuesOf))].filter(Boolean).sort();
  return Object.fromEntries(values.map((value) => [value, (item) => valuesOf(item).includes(value)]));
}

// `filters` maps a label to its options' tests, and `orders` a name to a sort key.
// `idsOf` gives the ids that a search or a link may name. The result has the items that now match, and can show an id's.
function finder({ items, noun, placeholder, searchText, idsOf = () => [], filters, orders, describe, detail }) {
  const index = new Map();
  const field = (label, control) => element("label", {}, element("span", {}, label), control);
  const menu = (label, names) =>
    element("select", { "aria-label": label, onchange: () => update() }, names.map((name) => element("option", {}, name)));
  const search = element("input", { type: "search", placeholder, oninput: () => update() });
  const menus = Object.entries(filters)
    .filter(([, tests]) => Object.keys(tests).length)
    .map(([label, tests]) => ({ label, tests, control: menu(label, ["all", ...Object.keys(tests)]) }));
  const order = menu("Order", Object.keys(orders));
  let matchingItems = [];

  function indexed(item) {
    if (!index.has(item)) index.set(item, { text: haystack(searchText(item)), ids: idsOf(item).map(searchable) });
    return index.get(item);
  }

  function update(id = null) {
    const [words, whole] = [id === null ? searchTerms(search.value) : [], searchable(search.value).trim()];
    const hasWord = (item, word) => indexed(item).text.includes(word);
    // A number is an amount or an age wherever some text has it. Only otherwise may it be an id.
    const mayBeId = (term) => /\p{L}/u.test(term) || !items.some((item) => hasWord(item, term));
    const named = id === null ? [...words, whole].filter((term) => term && mayBeId(term)) : [searchable(id)];
    const hasId = (item, term) => named.includes(term) && indexed(item).ids.some((one) => namesId(term, one));
    const isFound = (item) => words.every((word) => hasWord(item, word) || hasId(item, word)) || hasId(item, whole);
    const tests = menus.map(({ tests, control }) => tests[control.value]).filter(Boolean);
    tests.push(id === null ? isFound : (item) => idsOf(item).includes(id));
    const key = orders[order.value];
    matchingItems = items.filter((item) => tests.every((test) => test(item)));
    matchingItems.sort((first, second) => key(first) - key(second));
    fill(byId("match-count"), `${figure(matchingItems.length)} of ${plural(items.length, noun)}`);
    fill(byId("detail"), hint(items.length ? "Nothing matches. Clear the search or a filter." : "There are none."));
    const open = (item) => fill(byId("detail"), detail(item, words, named));
    fill(byId("results"), choiceList("Results", matchingItems, describe, open));
  }

  const fields = menus.map(({ label, control }) => field(label, control));
  fill(byId("filters"), field("Search", search), fields, field("Order", order));
  update();

  function show(id) {
    search.value = id;
    for (const { control } of menus) control.value = "all";
    update(id);
  }

  return { listed: () => matchingItems, show };
}
