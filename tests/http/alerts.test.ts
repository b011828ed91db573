import { expect, test } from "vitest";
import { receiveAlert } from "../../handlers/alerts.ts";

/** Services that file each alert under the id of its log. */
const services = {
  now: () => 0,
  fleet: {
    vehicles: [
      { name: "SAT-1-1", catalogId: 1, actions: {}, link: { kind: "manual" } },
      { name: "SAT-11", catalogId: 2, actions: {}, link: { kind: "manual" } },
      { name: "SAT-2", catalogId: 3, actions: {}, link: { kind: "manual" } },
    ],
  },
  receipts: { find: async () => undefined, save: async () => {} },
  logs: { append: async (logId) => ({ incidentId: logId }) },
};

test.each([
  ["SAT-11", "SAT-11"],
  ["sat-1-1", "SAT-1-1"],
  ["sat_2", "SAT-2"],
  ["2", "SAT-11"],
  ["sat 11", "unknown:sat11"],
])("an alert for %s goes to the log %s", async (vehicle, logId) => {
  expect(await receiveAlert(services, { id: "a", vehicle, summary: "Odd current" })).toBe(logId);
});
