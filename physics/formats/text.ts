/** A number as the formats write it. `Number` alone would also take "", "0x10" and "Infinity". */
export const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Outside text made short and printable for an error message. */
export function quoted(text: string): string {
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  return `"${shown.replace(/[\p{Cc}\p{Cs}]/gu, "?")}"`;
}

/** Several times the lines of the whole public catalogue as KVN. */
const MAX_LINES = 5_000_000;

/** The lines that are not blank, trimmed, one at a time. Any system's line ends will do. */
export function* splitLines(text: string): Generator<{ text: string; number: number }> {
  const ending = /\r\n?|\n/g;
  for (let number = 1, start = 0; start < text.length; number++) {
    if (number > MAX_LINES) throw new Error(`more than the limit of ${MAX_LINES} lines`);
    const end = ending.test(text) ? ending.lastIndex : text.length;
    const line = text.slice(start, end).trim();
    if (line) yield { text: line, number };
    start = end;
  }
}
