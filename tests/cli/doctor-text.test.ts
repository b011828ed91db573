import { expect, test } from "vitest";
import { formatResults } from "../../src/cli/doctor.ts";

const channel = (vehicle, ok, detail) => ({
  vehicle,
  name: `${vehicle} telemetry: wheelRpm`,
  ok,
  detail,
  ...(!ok && { fix: "Set its source." }),
});

test("vehicles with the same result share a line, and the problems come last", () => {
  const results = [
    channel("EP-1", false, "no sample"),
    channel("EP-2", true, "2000 rpm"),
    channel("EP-3", false, "no sample"),
    channel("EP-4", false, "several series"),
    { name: "queue", ok: true, detail: "delivers a job" },
  ];
  expect(formatResults(results).split("\n")).toEqual([
    "ok    EP-2 telemetry: wheelRpm: 2000 rpm",
    "ok    queue: delivers a job",
    "FAIL  EP-1, EP-3 telemetry: wheelRpm: no sample",
    "FAIL  EP-4 telemetry: wheelRpm: several series",
    "      Set its source.",
    "",
    "2 to fix.",
  ]);
});

test("a result that the whole fleet shares does not list it", () => {
  const results = ["EP-1", "EP-2"].map((vehicle) => channel(vehicle, true, "2000 rpm"));
  expect(formatResults(results)).toBe("ok    every vehicle's telemetry: wheelRpm: 2000 rpm\n\nNo problems.");
});
