// What a search means. Case, spacing and the shapes of quotes and dashes do not count.

function searchable(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/[‘’ʼ`]/g, "'").replace(/[“”„]/g, '"');
  return plain.replace(/[‐-―−]/g, "-").replace(/\s+/g, " ");
}

// The words of a search. Words in double quotes stay together, even before the closing quote is typed.
function searchTerms(typed) {
  const terms = searchable(typed).matchAll(/"([^"]*)"?|([^ "]+)/g);
  return Array.from(terms, ([, phrase, word]) => (phrase ?? word).trim()).filter(Boolean);
}

// A term names an id whole, as the dialogue that an utterance is part of, or as the start of a hash.
const namesId = (term, id) => id === term || id.startsWith(/^[0-9a-f]{8,}$/.test(term) ? term : `${term}-`);

// Joined so that no phrase runs from one text into the next.
const haystack = (texts) => texts.flat(Infinity).filter(Boolean).map(searchable).join("\n");
const hasTerms = (texts, terms) => terms.length > 0 && terms.every((term) => haystack(texts).includes(term));
