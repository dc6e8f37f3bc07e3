// Moves a marked span through a rule text, by words and by units. Offsets count code points.

const WORD = /[£$€]?[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’.,-][\p{L}\p{N}\p{M}]+)*%?/gu;
const lengthOf = (text) => Array.from(text).length;

function marker(text, units) {
  let [read, reached] = [0, 0];
  const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => {
    const start = reached + lengthOf(text.slice(read, index));
    [read, reached] = [index + word.length, start + lengthOf(word)];
    return [start, reached];
  });

  // The whole words that a span touches, or null.
  function snapped([start, end]) {
    const touched = words.filter(([from, to]) => from < end && to > start);
    return touched.length ? [touched[0][0], touched.at(-1)[1]] : null;
  }

  function byUnit(span, step) {
    const at = span ? units.findIndex(([, end]) => end > span[0]) : step > 0 ? -1 : units.length;
    const onward = step > 0 ? units.slice(at + 1) : units.slice(0, Math.max(at, 0)).reverse();
    const next = onward.find(snapped);
    return next ? snapped(next) : span;
  }

  // Moves the start (side 0) or the end (side 1) by one word, but never past the other.
  function byWord(span, side, step) {
    if (!span) return words[0] ?? null;
    const edges = words.map((word) => word[side]);
    const edge = step > 0 ? edges.find((at) => at > span[side]) : edges.findLast((at) => at < span[side]);
    const moved = side ? [span[0], edge] : [edge, span[1]];
    return moved[0] < moved[1] && snapped(moved) ? moved : span;
  }

  // What the mouse has selected in the element that shows the text.
  function selectedIn(box) {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(box)) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const offsetOf = (node, offset) => {
      const before = new Range();
      before.setStart(box, 0);
      before.setEnd(node, offset);
      return lengthOf(before.toString());
    };
    return snapped([offsetOf(startContainer, startOffset), offsetOf(endContainer, endOffset)]);
  }

  return { byUnit, byWord, selectedIn, unit: (index) => (units[index] ? snapped(units[index]) : null) };
}
