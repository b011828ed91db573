import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import {
  acceptedDefects,
  nonconformanceCsv,
  preheatNonconformance,
  relatedRecords,
} from "../../../policy/anomaly/defects.ts";
import type { NonconformanceDraft } from "../../../policy/fleet/record/nonconformance.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { withChanges } from "../../../src/sandbox/what-if.ts";
import { edited, RECORD } from "../../fleet/edited-fleet.ts";
import { simulated } from "../../simulated-vehicle.ts";

const scenario = await readScenario("blinded-tracker");
const { vehicle, look } = simulated(scenario);
const withHeater = (ohm: number) => simulated(withChanges(scenario, [["heater.resistanceOhm", ohm]])).vehicle;
const ACCEPTED = { id: "FNC-1", acceptedBy: "On-call engineer", acceptedAt: scenario.startsAt };
const readBack = (draft: NonconformanceDraft) =>
  edited({ [`${RECORD}/KESTREL-1-4.csv`]: () => nonconformanceCsv(draft, ACCEPTED) });

describe("accepted defects", () => {
  it("each say what they change in operations, and leave out what was reworked", () => {
    expect(Object.fromEntries(acceptedDefects(vehicle).map(({ id, effect }) => [id, effect]))).toEqual({
      "NCR-001": expect.stringMatching(/131 m\/s is left.*would leave 2[89] m\/s/),
      "NCR-002": expect.stringContaining("43.4 min, not 30"),
      "NCR-004": expect.stringContaining("TST-402 was never run"),
      "NCR-005": expect.stringContaining("17.4 % of the battery, against 16.7 %"),
      "NCR-006": expect.stringContaining("No model covers it"),
      "NCR-007": expect.stringContaining("No model covers it"),
    });
  });

  it("keep apart 'operations was not told' and 'the record does not say'", () => {
    expect(acceptedDefects(vehicle).map((one) => one.operationsTold)).toEqual([
      false,
      false,
      false,
      false,
      true,
      undefined,
    ]);
  });

  it("follow a changed measurement", () => {
    expect(acceptedDefects(withHeater(58))[1]).toMatchObject({
      summary: expect.stringContaining("58 ohm"),
      effect: "The bed never gets hot enough, so no burn can be flown.",
    });
  });
});

describe("the records related to an alert", () => {
  it.each([
    ["ReactionWheelCurrentHigh", ["NCR-006"]],
    ["star_tracker lost lock", ["NCR-004", "TST-402"]],
    ["see ncr-007", ["NCR-007"]],
    ["The GPS receiver was reset", []],
  ])("for %s are %j", (text, ids) => {
    expect(relatedRecords(vehicle, text).map((line) => line.split(",")[0])).toEqual(ids);
  });
});

describe("a flight nonconformance", () => {
  it("is drafted for a heater only if it is slower than drawn", () => {
    expect(preheatNonconformance(vehicle)).toMatchObject({ part: "PRP-210", related: ["NCR-002"] });
    expect(preheatNonconformance(withHeater(46))).toBeUndefined();
  });

  it("feeds what was seen in orbit back into the models", async () => {
    const draft = (await look()).findings[1]?.nonconformance as NonconformanceDraft;
    const { tracker } = await readBack(draft);
    expect(tracker?.exclusionDeg).toMatchObject({ drawing: 35, measured: 46, record: "FNC-1" });
  });

  it("leaves the ground's measurement in force when it has none of its own", async () => {
    const { heater } = await readBack(preheatNonconformance(vehicle) as NonconformanceDraft);
    expect(heater?.resistanceOhm).toMatchObject({ measured: 52, record: "NCR-002" });
  });

  it.each(['=SUM(A1;"x"), 46 Ω', "+1", "-5 °C at start", "@here"])(
    "keeps %s as text, and reads it back",
    async (summary) => {
      const draft = { part: "Unlisted part", summary, related: [] };
      const [row] = parse<{ summary: string }>(nonconformanceCsv(draft, ACCEPTED), {
        columns: true,
        bom: true,
      });
      expect(row?.summary).toBe(`'${summary}`);
      expect(acceptedDefects(await readBack(draft))).toContainEqual(
        expect.objectContaining({ id: "FNC-1", summary }),
      );
    },
  );
});
