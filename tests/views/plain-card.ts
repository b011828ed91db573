import { expect } from "vitest";

/** A card is in an operator's words, and its buttons fit a phone. */
export function expectPlainCard({ text, blocks }) {
  const buttons = blocks.flatMap(({ type, elements }) => (type === "actions" ? elements : []));
  expect(JSON.stringify([text, blocks])).not.toMatch(
    /\b[RSA][1-6]\b|envelope|σ|\bgated\b|curvilinear|radius/i,
  );
  expect(buttons.length).toBeLessThanOrEqual(4);
}
