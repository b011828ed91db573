const MAX_DEPTH = 32;
const MAX_KEYS = 10_000;
/** In one list, and of lists and objects in all. */
const MAX_ITEMS = 1_000_000;

/** JSON that is refused for its shape, however valid. */
export class JsonLimitError extends Error {}

/** `JSON.parse` within limits. By itself it takes 70 bytes of memory for each `[` before it finds anything wrong. */
export function parseJson(text: string): unknown {
  const mark = /["[\]{},]/g;
  const stringMark = /\\.|"/g;
  /** How many more members each open list or object may have. */
  const room: number[] = [];
  let opened = 0;
  while (mark.test(text)) {
    const found = text[mark.lastIndex - 1];
    if (found === '"') {
      stringMark.lastIndex = mark.lastIndex;
      let next = stringMark.exec(text);
      while (next && next[0] !== '"') next = stringMark.exec(text);
      mark.lastIndex = next ? stringMark.lastIndex : text.length;
    } else if (found === "[" || found === "{") {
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
