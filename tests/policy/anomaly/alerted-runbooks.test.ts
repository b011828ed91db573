import { expect, test } from "vitest";
import { ONCALL } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";
import { withRunbook } from "../procedure/runbook-givens.ts";

const RUNBOOK = withRunbook({
  title: "Wheels",
  when: { alerts: ["WheelOverspeed"] },
  steps: [{ name: "desaturate", command: "DESAT", takesS: 600, doneWhen: { field: "rpm", atMost: 3000 } }],
});

function review(timeline) {
  timeline.submit({ type: "reviewRunbooks", triggers: [] });
  return timeline;
}

function raise(timeline, severity) {
  const alert = { id: severity, series: severity, summary: "Too fast", severity, at: timeline.now };
  timeline.submit({
    type: "receiveAlert",
    vehicle: "KESTREL-1",
    subject: "runbook/wheels",
    alert,
    related: [],
  });
  return review(timeline);
}

function rejected() {
  const timeline = raise(given(RUNBOOK), "warning");
  timeline.stop();
  return review(timeline);
}

test("a critical alert after the runbook was rejected for a warning offers it again, and pages", () => {
  const timeline = raise(rejected().until(10), "critical");
  expect(timeline.incident.offer).toMatchObject({ status: "open", proposal: { action: "wheels" } });
  expect(timeline.pages.at(-1)).toEqual([10, ONCALL]);
});

test("a critical alert while the runbook runs pages", () => {
  const timeline = raise(given(RUNBOOK), "warning").approved().send("desaturate");
  expect(raise(timeline.until(5), "critical").pages.at(-1)).toEqual([5, ONCALL]);
});

test("an alert that goes on firing after a Reject is raised again after an hour, and then after two", () => {
  const timeline = rejected();
  const statusAt = (minute) => review(timeline.until(minute)).incident.offer.status;
  expect([59, 60].map(statusAt)).toEqual(["rejected", "open"]);
  timeline.stop();
  expect([179, 180].map(statusAt)).toEqual(["rejected", "open"]);
});

test("an alert that is resolved after a Reject is not raised again", () => {
  const timeline = rejected().until(30);
  timeline.tell({ type: "resolveAlert", alert: timeline.incident.fault.alerts[0] });
  expect(review(timeline.until(70)).incident.offer.status).toBe("rejected");
});
