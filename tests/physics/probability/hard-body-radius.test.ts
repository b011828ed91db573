import { expect, it } from "vitest";
import { type Cdm, readCdms } from "../../../physics/formats/cdm/cdm.ts";
import { hardBodyRadius } from "../../../physics/probability/hard-body-radius.ts";
import { KVN, KVN_WITHOUT_RADII, kvnWithHbr } from "../formats/samples.ts";

const read = (text: string) => readCdms(text)[0] as Cdm;
const [each, both, combined, none] = [
  read(KVN),
  read(kvnWithHbr("20")),
  read(kvnWithHbr("20", KVN_WITHOUT_RADII)),
  read(KVN_WITHOUT_RADII),
];

it.each([
  ["an explicit radius first", both, { explicitM: 1, ownM: 2 }, 1, "as given"],
  [
    "the fleet's plus the other object's next",
    both,
    { ownM: 2 },
    5,
    "ours 2 m from the fleet + theirs 3 m from the message",
  ],
  ["the message's combined radius before its separate ones", both, {}, 20, "the message's HBR"],
  ["the sum of the separate ones", each, { assumedM: 9 }, 8, "5 m + 3 m, from the message"],
  ["a combined radius before an assumption", combined, { ownM: 2, assumedM: 9 }, 20, "the message's HBR"],
  [
    "no less than our own",
    combined,
    { ownM: 30 },
    30,
    "ours from the fleet, which exceeds the message's HBR",
  ],
  [
    "an assumption last, and says so",
    none,
    { ownM: 2, assumedM: 9 },
    11,
    "ours 2 m from the fleet + theirs 9 m assumed",
  ],
])("takes %s", (_title, cdm, known, hbrM, source) => {
  expect(hardBodyRadius(cdm, 0, known)).toEqual({ hbrM, source });
});

it("takes the first object as the other when ours is the second", () => {
  expect(hardBodyRadius(each, 1, { ownM: 2 })?.hbrM).toBe(7);
});

it("gives nothing when the other object's radius is unknown, or stated as zero, and may not be assumed", () => {
  expect(hardBodyRadius(none, 0, { ownM: 2 })).toBeUndefined();
  expect(hardBodyRadius(read(KVN.replace("= 3.0", "= 0.0")), 0, { ownM: 2 })).toBeUndefined();
});
