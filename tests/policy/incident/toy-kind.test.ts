import { expect, test } from "vitest";
import { proposeRemedy } from "../../../policy/anomaly/proposals.ts";
import { decide } from "../../../policy/engine/decide.ts";
import { KINDS } from "../../../policy/engine/kinds.ts";
import { due } from "../../../policy/incident/context.ts";
import { emptyState } from "../../../policy/incident/incident.ts";
import { makeOffer } from "../../../policy/incident/offers.ts";
import { BACKUP, EVERYONE, fleetWith, leak, minute, ONCALL, T } from "./givens.ts";

/** A chore that is due by a time. It has its own state, input, event, timer and urgency, and borrows a plan. */
const chore = {
  initial: { dueAt: undefined },
  evolve: (_, event) => (event.type === "ChoreRequested" ? { dueAt: event.dueAt } : {}),
  needsPlanning: () => false,
  routes: { requestChore: ({ vehicle }) => ({ targets: [{ vehicle, subject: "chore" }] }) },
  inputs: {
    requestChore: (context, { dueAt }) => [
      { type: "ChoreRequested", dueAt },
      makeOffer(context, proposeRemedy(context, leak(dueAt).remedy, undefined)),
    ],
  },
  timers: { closing: [({ incident }) => due(incident.dueAt, { type: "Closed" })] },
  urgency: ({ dueAt }) => ({ endsAt: dueAt }),
  ruleInputs: () => ({ distrust: "it is only a chore" }),
};

function requestChore() {
  const fleet = fleetWith();
  const log = { state: emptyState("KESTREL-1"), events: [], wakeAt: undefined };
  const submit = (input, now) => {
    const decision = decide(log.state, input, { now, fleet, manualLink: false }, { ...KINDS, chore });
    Object.assign(log, decision, { events: [...log.events, ...decision.events] });
    return decision;
  };
  const { incidentId } = submit({ type: "requestChore", vehicle: "KESTREL-1", dueAt: T(600) }, T(0));
  return { log, submit, incidentId };
}

test("a new kind is proposed, judged on its own rule inputs, approved and commanded", () => {
  const { log, submit, incidentId } = requestChore();
  const [{ offer, ...incident }] = log.state.incidents;
  expect(incident).toMatchObject({ id: "KESTREL-1-0001", kind: "chore", dueAt: T(600), announced: true });
  expect(offer.verdict.tier).toBe("gated");
  expect(log.events.find(({ type }) => type === "Judged").ruleInputs.distrust).toBe("it is only a chore");

  expect(submit({ type: "approve", incidentId, by: ONCALL, offer: 1 }, T(1)).refusal).toBeUndefined();
  const [{ id: commandId }] = log.state.incidents[0].sequence.commands;
  expect(submit({ type: "intend", incidentId, commandId }, T(1)).events).toMatchObject([
    { commandId, status: "intended" },
  ]);
});

test("a new kind that nobody answers is escalated, expires, and closes by its own timer", () => {
  const { log, submit } = requestChore();
  while (log.state.incidents[0].closedAt === undefined) submit({ type: "tick" }, log.wakeAt);
  const pages = log.events.filter(({ type }) => type === "Escalated").map(({ page }) => page);
  expect(pages.slice(-3)).toEqual([[ONCALL], [BACKUP], EVERYONE]);
  expect(log.events.map(({ type }) => type)).toContain("Expired");
  expect(minute(log.state.incidents[0].closedAt)).toBe(600);
});

test("an incident refuses the inputs of another kind", () => {
  const { submit, incidentId } = requestChore();
  const { refusal, events } = submit({ type: "recordReply", incidentId, by: ONCALL, reply: "we_move" }, T(0));
  expect([refusal.refused, events]).toEqual(["not_allowed", []]);
});
