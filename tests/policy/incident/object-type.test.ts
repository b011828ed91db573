import { expect, it } from "vitest";
import { objectType } from "../../../policy/conjunction/assessment.ts";

it.each([
  ["debris", "payload", "EXAMPLE R/B", "debris"],
  ["unknown", "payload", "DEBRIS CHASER", "payload"],
  ["unknown", undefined, "EXAMPLE R/B(2)", "rocket body"],
  ["unknown", undefined, "EXAMPLE DEB", "debris"],
  ["unknown", undefined, "DEBUT", "unknown"],
] as const)(
  "a message's %s, a catalogue's %s and the name %s make it %s",
  (type, catalogued, name, expected) => {
    expect(objectType({ type, name }, catalogued)).toBe(expected);
  },
);
