// What the browser keeps for this report. Pages that are opened as files all share one localStorage.

const labelling = JSON.parse(byId("labelling").textContent);
const { weights, checked: appliedRows, replies: replyRows, dataset } = labelling;

// A report is one data set in one place. All the runs of a store are one place, so that a rebuild keeps its checks.
const PLACE = location.pathname.replace(/\/(latest|(runs|cache)\/[^/]+)\/report\.html$/, "");
const OWN = `${PLACE}#${dataset} `;
// Only for a browser that refuses storage. A null is an entry that was removed.
const unstored = new Map();

function readEntry(name) {
  try {
    return unstored.has(name) ? unstored.get(name) : JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

function writeEntry(name, value) {
  try {
    if (value) localStorage.setItem(name, JSON.stringify(value));
    else localStorage.removeItem(name);
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

function entryNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Each check has its own entry, so that two tabs cannot overwrite each other's.
const stored = (key) => readEntry(OWN + key);
const store = (key, value) => writeEntry(OWN + key, value);
