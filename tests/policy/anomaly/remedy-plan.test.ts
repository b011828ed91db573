import { describe, expect, it } from "vitest";
import { iso } from "../../../physics/time.ts";
import { findArgumentProblem, planRemedy } from "../../../policy/anomaly/remedy-plan.ts";
import type { Remedy } from "../../../policy/authority/proposal.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { edited } from "../../fleet/edited-fleet.ts";
import { simulated } from "../../simulated-vehicle.ts";

const { vehicle, at } = simulated(await readScenario("weak-cells"));
const remedy = (action: Remedy["action"], values: Remedy["values"], asap = false): Remedy => ({
  action,
  values,
  asap,
  summary: "",
  deadline: at(78),
});

describe("a procedure's plan", () => {
  it("fills in the values, and is sent a margin and an uplink before its deadline", () => {
    const shed = { ...remedy("payload_load_shed", { startAt: iso(at(78)) }), until: at(86.5) };
    expect(planRemedy(vehicle, shed, at(0))).toMatchObject({
      deadline: at(78),
      decideBy: at(77),
      slot: { from: at(73), to: at(86.5) },
      steps: [
        {
          command: "ACTIVITY_DELETE",
          arguments: { START: "2027-01-12T04:18:00.000Z" },
          sendAt: at(72),
          notAfter: at(77),
          evidence: { field: "lastShedAt", atLeast: at(78), atMost: at(78) },
        },
      ],
    });
  });

  it("goes at once when it has no moment of its own, and leaves later steps time to follow", () => {
    const plan = planRemedy(vehicle, remedy("propulsion_procedure", {}, true), at(3));
    expect(plan).toMatchObject({
      commitAt: at(3),
      steps: [{ sendAt: at(3), undo: { command: "ISO_VALVE_DISARM" } }, { command: "ISO_VALVE_CLOSE" }],
    });
    expect(plan?.steps[1]?.notAfter).toBeGreaterThan(at(78));
  });

  it("does not exist outside the vehicle's vocabulary", () => {
    expect(planRemedy({ ...vehicle, actions: {} }, remedy("disable_payload", {}), at(0))).toBeUndefined();
    expect(planRemedy(vehicle, remedy("escalate", {}), at(0))).toBeUndefined();
  });
});

describe("a remedy's values (R1)", () => {
  it.each([
    ["onboard_table_update", { exclusionDeg: 60 }, undefined],
    ["onboard_table_update", { exclusionDeg: 61 }, "exclusionDeg is 61, and the most allowed is 60"],
    ["onboard_table_update", { exclusionDeg: 29 }, "exclusionDeg is 29, and the least allowed is 30"],
    ["onboard_table_update", { exclusionDeg: "46; RESET" }, "exclusionDeg is not a number"],
    ["onboard_table_update", {}, "exclusionDeg is missing"],
    ["payload_load_shed", { startAt: "soon" }, "startAt is not a time"],
  ] as const)("for %s, %j give: %s", (action, values, problem) => {
    expect(findArgumentProblem(vehicle, remedy(action, values))).toBe(problem);
  });

  it.each([
    ['DEGREES: "{exclusionDeg}"', 'DEGREES: "{angle}"', /the values on offer are \{exclusionDeg\}/],
    ["ranges: { delayMin", "ranges: { delay", /the values on offer are \{delayMin\}/],
    ["field: safeMode, equals: 1,", "field: safeMode,", /needs either equals/],
  ])("are checked when the file is read: %s as %s", async (from, to, message) => {
    await expect(edited({ "vehicles/kestrel-1.yaml": (text) => text.replace(from, to) })).rejects.toThrow(
      message,
    );
  });
});
