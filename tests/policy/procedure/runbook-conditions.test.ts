import { expect, test } from "vitest";
import { checkPhrase } from "../../../handlers/views/card/procedure.ts";
import { compileCheck, compileCondition } from "../../../policy/runbooks/compile.ts";
import { vehicleWith } from "../../telemetry/vehicle.ts";

const channels = { safeMode: { says: "safe mode", flag: true }, torquersOn: { flag: true } };
const vehicle = { ...vehicleWith({ kind: "link" }, {}), channels };

test.each([
  [{ field: "safeMode", equals: 1 }, "safe mode: yes"],
  [{ field: "safeMode", atLeast: 0.5 }, "safe mode: yes"],
  [{ field: "safeMode", atMost: 0 }, "safe mode: no"],
  [{ field: "safeMode", equals: 2 }, "safe mode is 2"],
  [{ field: "safeMode", equals: 1, says: "safed" }, "safed"],
  [{ field: "torquersOn", equals: 0 }, "torquersOn is 0"],
])("a condition on a flag is put in its channel's words: %o", (condition, says) => {
  expect(compileCondition(vehicle, condition).says).toBe(says);
});

test.each([
  ["in_safe_mode", { equals: 1 }, "In safe mode?"],
  ["mode", { equals: 1 }, "Mode (the “safe mode” flag is set)?"],
  ["check_safe_mode", { equals: 0 }, "Check safe mode (the “safe mode” flag is clear)?"],
  ["mode", { equals: 1, says: "safed" }, "Mode (safed)?"],
])("a check of a flag is a question that Yes or No can follow: %s %o", (name, limits, asks) => {
  expect(checkPhrase(compileCheck(vehicle, name, { field: "safeMode", ...limits }))).toBe(asks);
});
