import { expect, test } from "vitest";
import { formatSpan } from "../../policy/figures.ts";

const span = { from: Date.UTC(2027, 0, 1, 14, 6), to: Date.UTC(2027, 0, 2, 14, 23) };

test.each([
  ["its first day", span.from, "14:06 UTC to 2 Jan 14:23 UTC"],
  ["its last day", span.to, "1 Jan 14:06 UTC to 2 Jan 14:23 UTC"],
  ["no day in particular", undefined, "1 Jan 14:06 UTC to 2 Jan 14:23 UTC"],
])("a span over midnight keeps its length when it is read on %s", (_, now, text) => {
  expect(formatSpan(span, now)).toBe(text);
});
