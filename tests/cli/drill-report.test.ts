import { expect, test } from "vitest";
import { drillText } from "../../src/cli/drill/report.ts";

const nothing = { startedAt: 0, decisions: [], commands: [], messages: [] };

test("threads that ran at once are printed apart, with people by name", () => {
  const messages = [
    { thread: "1", inThread: false, text: "First card" },
    { thread: "2", inThread: false, text: "Second card" },
    { thread: "2", inThread: true, text: "Authorised by <@U1>" },
    { thread: "1", inThread: true, text: "Closed" },
  ].map((message) => ({ ...message, at: 0, blocks: [] }));
  expect(drillText({ ...nothing, messages }, [{ id: "U1", name: "On-call engineer" }])).toMatch(
    /First card.*Closed.*Second card.*Authorised by @On-call engineer/s,
  );
});

test("each decision names its incident, and so its vehicle", () => {
  const decisions = ["EP-1-0001", "EP-2-0001"].map((incidentId) => ({
    incidentId,
    at: 0,
    action: "safe-mode",
    tier: "gated",
  }));
  expect(drillText({ ...nothing, decisions }, [])).toMatch(/gated +EP-1-0001\n.*gated +EP-2-0001/);
});

test("a drill in which nothing happens says so", () => {
  expect(drillText(nothing, [])).toMatch(/Nothing was proposed.*No command was sent.*Nothing was posted/s);
});
