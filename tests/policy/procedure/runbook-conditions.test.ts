import { expect, test } from "vitest";
import { compileCondition } from "../../../policy/runbooks/compile.ts";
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
