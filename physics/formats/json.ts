const MAX_DEPTH = 32;
const MAX_KEYS = 10_000;
/** In one list, and of lists and objects in all. */
const MAX_ITEMS = 1_000_000;

/** JSON that is refused for its shape, however valid. */
export class JsonLimitError extends Error {}

/** Where the brackets and commas are, other than those in strings. */
function* marksIn(text: string): Generator<number> {
  const mark = /["[\]{},]/g;
  const stringMark = /\\.|"/g;
  while (mark.test(text)) {
    if (text[mark.lastIndex - 1] !== '"') {
      yield mark.lastIndex - 1;
      continue;
    }
    stringMark.lastIndex = mark.lastIndex;
    let next = stringMark.exec(text);
    while (next && next[0] !== '"') next = stringMark.exec(text);
    mark.lastIndex = next ? stringMark.lastIndex : text.length;
  }
}

/** The text with `null` for whatever is nested past the limit, so that one item of a batch cannot cost the rest. */
export function cutDeepNesting(text: string): string {
  const kept: string[] = [];
  let [depth, from] = [0, 0];
  for (const index of marksIn(text)) {
    const found = text[index];
    if ((found === "[" || found === "{") && ++depth === MAX_DEPTH + 1) kept.push(text.slice(from, index));
    if ((found === "]" || found === "}") && --depth === MAX_DEPTH) from = index + 1;
  }
  return [...kept, text.slice(from)].join("null");
}

/** `JSON.parse` within limits. By itself it takes 70 bytes of memory for each `[` before it finds anything wrong. */
export function parseJson(text: string): unknown {
  /** How many more members each open list or object may have. */
  const room: number[] = [];
  let opened = 0;
  for (const index of marksIn(text)) {
    const found = text[index];
    if (found === "[" || found === "{") {
      if (room.push(found === "[" ? MAX_ITEMS : MAX_KEYS) > MAX_DEPTH)
        throw new JsonLimitError(`JSON nested deeper than the limit of ${MAX_DEPTH}`);
      if (++opened > MAX_ITEMS)
        throw new JsonLimitError(`JSON with more than the limit of ${MAX_ITEMS} lists and objects`);
    } else {
      const left = room.pop();
      if (left === undefined) break;
      if (found !== ",") continue;
      if (left === 1)
        throw new JsonLimitError(
          `JSON past the limit of ${MAX_KEYS} keys in an object or ${MAX_ITEMS} items in a list`,
        );
      room.push(left - 1);
    }
  }
  return JSON.parse(text);
}
