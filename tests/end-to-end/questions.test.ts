import { describe, expect, test } from "vitest";
import { computeAnswers } from "../../handlers/questions/answer.ts";
import { loadIncidentContext } from "../../handlers/submit.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { BOT_USER_ID } from "../../src/sandbox/slack/identity.ts";
import { WORDINGS } from "../agent/question-wordings.ts";
import { buttonsOf, controlRoom, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const FIRST = "KESTREL-1-0001";

async function leadsFor(question, incidentId = FIRST) {
  const { services } = room.sandbox;
  const answers = await computeAnswers(services, question, await loadIncidentContext(services, incidentId));
  return answers.map(({ lead }) => lead);
}

/** Asks each question in all its wordings. */
async function expectLeads(expected) {
  for (const [topic, wordings] of Object.entries(WORDINGS))
    for (const wording of wordings)
      expect(await leadsFor(wording), wording).toEqual([expect.stringMatching(expected[topic])]);
}

const closedAt = (time) => ({
  deadline: `^There is none: this incident closed at ${time} UTC.$`,
  wait: "^Nothing is waiting",
  silence: "^Nothing more happens",
  options: "^There are none",
  later: "^There is no burn to move",
  channel: /^KESTREL-1, tank pressure: 28\d(\.\d)? psia at/,
});

async function ask(text, threadTs) {
  const said = await room.sandbox.slack.say({
    userId: SCIENTIST,
    text: `<@${BOT_USER_ID}> ${text}`,
    threadTs,
  });
  await room.sandbox.settle();
  return { ...said, reply: room.sandbox.slack.messages().at(-1) };
}

describe("with no model, each question in three wordings leads with its answer", () => {
  test("in a conjunction, open and closed", async () => {
    await room.begin({ set: [], watched: true });
    await room.warn();
    await expectLeads({
      deadline: "^Decide by 03:30 UTC, in 28 min.$",
      wait: "^No, it cannot wait until 09:00 UTC.* decide by 03:30 UTC",
      silence: "^Nothing is sent, and DEBRIS 58321 passes at 05:00 UTC with miss 180 m.*red",
      tier: "^It is gated, because an engineer can answer before the deadline",
      options: "^3 manoeuvres can be approved",
      approver: "^Nobody has approved a 0.16 m/s burn yet",
      outcome: "^Gonogo has sent nothing",
      channel: /^KESTREL-1, tank pressure: 289(\.\d)? psia at 03:02 UTC/,
      later: "^At 05:15 UTC, 60 min later: no burn, since that is after closest approach",
    });
    expect(await leadsFor("What if we burn 15 min later?")).toEqual([
      expect.stringMatching(/^At 04:30 UTC.*burn 0\.\d+ m\/s prograde at 04:30 UTC.*decide by 03:45 UTC/),
    ]);
    expect(await leadsFor("Can it wait ten minutes?")).toEqual([
      expect.stringMatching(/^Yes, it can wait until 03:12/),
    ]);
    await room.tap("approve");
    expect(await leadsFor("Did it work?")).toEqual([expect.stringMatching(/^It is not known yet/)]);
    await room.at(125);
    await expectLeads({
      ...closedAt("05:00"),
      tier: "^It was gated",
      approver: "^On-call engineer approved a 0.16 m/s burn at 03:02 UTC",
      outcome: "^Yes, as predicted from the burn: miss 1.2 km.*No tracking has confirmed that",
    });
  });

  test("in a slow leak, open and closed", async () => {
    await room.begin({ name: "slow-leak", set: [] });
    await room.sandbox.settle();
    await expectLeads({
      deadline: "^Decide by 15 Jan 23:59 UTC",
      wait: "^Yes, it can wait until 09:00 UTC",
      silence: "^Nothing is sent, and the fault is left as it is: tank pressure is falling",
      tier: "^It is gated, because the vehicle has no standing authority",
      options: "^Approve isolating the leak by",
      approver: "^Nobody has approved isolating the leak yet",
      outcome: "^Gonogo has sent nothing",
      channel: /^KESTREL-1, tank pressure: 286(\.\d)? psia/,
      later: "^There is no avoidance burn to move",
    });
    expect(await leadsFor("How much delta-v is left?")).toEqual([
      expect.stringContaining(`${FIRST} is open`),
    ]);
    await room.tap("approve");
    await room.at(12);
    expect(await leadsFor("Did it work?")).toEqual([
      expect.stringContaining("Whether the fault has gone is not known yet"),
    ]);
    await room.restart({ at: 4 * 1440 });
    await expectLeads({
      ...closedAt("03:00"),
      tier: "^It was gated",
      approver: "^On-call engineer approved isolating the leak",
      outcome: "^The commands worked: .*fill line isolated. The fault has cleared",
    });
  });

  test("with weak cells, open and closed", async () => {
    await room.begin({ name: "weak-cells", set: [] });
    await room.sandbox.settle();
    const approver = "^Nobody: Gonogo authorised shedding the 04:18 UTC downlink .* standing authority";
    await expectLeads({
      deadline: "^No decision is due: shedding",
      wait: "^It needs nothing from you",
      silence: "^The authorised commands go ahead",
      tier: "^It is auto, because nobody on the rota can answer in time",
      options: "^Let it go ahead, or abort it",
      approver,
      outcome: "^It is not known yet",
      channel: /^KESTREL-1, tank pressure: 289(\.\d)? psia/,
      later: "^There is no avoidance burn to move",
    });
    await room.at(82);
    await expectLeads({
      ...closedAt("04:20"),
      tier: "^It was auto",
      approver,
      outcome: "^The commands worked: activity deleted on board",
    });
  });
});

test("an electric vehicle's burns, asked for an hour later, are planned again from then on", async () => {
  await room.sandbox.start(await readScenario("electric"));
  await room.at(2);
  const [lead] = await leadsFor("What if the burn is an hour later?", "EP-3-0001");
  const [, asked, first] = /^At (\d\d:\d\d) UTC.* in \d+ burns .*?from (\d\d:\d\d) UTC/.exec(lead);
  expect(first >= asked).toBe(true);
});

test("what is not understood gets the questions as buttons, once, and anybody's tap gets the answer", async () => {
  await room.begin();
  await room.http("POST", "/v1/alerts", { id: "a", vehicle: "KESTREL-1", summary: "Odd current" });
  const { ts, reply } = await ask("Approve it for me", room.card().ts);
  await room.sandbox.slack.redeliver(ts);
  await room.sandbox.settle();
  expect(room.thread().filter(({ text }) => text.startsWith("Nothing was done"))).toHaveLength(1);
  expect(buttonsOf(reply)).toEqual(Object.keys(WORDINGS).map((topic) => `ask_${topic}`));

  await room.tap("ask_wait", { as: SCIENTIST, on: reply });
  expect(room.thread().at(-1).text).toMatch(
    /^No, it cannot wait .* Somebody must take this over by 03:32 UTC/,
  );
  await room.at(60);
  await room.tap("ask_wait", { as: SCIENTIST, on: reply });
  expect(room.thread().at(-1).text).toMatch(/^No, it cannot wait .* Somebody must take this over now/);
  expect(words(room.thread().at(-1))).not.toContain("<@");
});

test("a question outside a thread is about the fleet, and what is unknown is never said to be well", async () => {
  await room.begin({
    edit(fleet, vehicle) {
      fleet.vehicles.push({
        ...vehicle,
        name: "EP-3",
        catalogId: 99003,
        propulsion: { ...vehicle.propulsion, budgetMps: 60 },
      });
      fleet.vehicles.push({
        ...vehicle,
        name: "DRAG-1",
        catalogId: 99004,
        propulsion: undefined,
        actions: {},
      });
    },
    truth: { channels: { safeMode: [{ atMin: 0, value: 1 }] } },
  });
  await room.warn();
  const answer = async (text) => (await ask(text)).reply.text;
  expect(await answer("What is red this week?")).toMatch(
    /^1 approach is red.*\n• KESTREL-1-0001 .*DEBRIS 58321.*Decide by/,
  );
  expect(await answer("Which vehicles are in safe mode?")).toMatch(
    /^KESTREL-1 and EP-3 are in safe mode. Whether DRAG-1 is in safe mode is unknown/,
  );
  expect(await answer("How much delta-v has ep3 left?")).toMatch(/^EP-3 has 60.0 m\/s left/);
  expect(await answer("How much delta-v has EP-4 left?")).toBe("The fleet has no vehicle named EP-4.");
  expect(await answer("When is the deadline?")).toMatch(/^KESTREL-1-0001: Decide by/);

  const { ts, reply } = await ask("Hello");
  expect(reply.threadTs).toBe(ts);
  await room.tap("ask_delta_v", { as: SCIENTIST, on: reply });
  expect(room.sandbox.slack.messages().at(-1)).toMatchObject({
    threadTs: ts,
    text: expect.stringMatching(/^EP-3 has the least.*KESTREL-1: 131.0.*DRAG-1: no propulsion/s),
  });

  const alert = (id, vehicle) =>
    room.http("POST", "/v1/alerts", { id, vehicle, summary: "GNSS lost", at: new Date(T(2)) });
  await alert("a", "EP-3");
  expect(await answer("Has EP-3-0001 happened before?")).toMatch(/^EP-3-0001: No/);
  await room.slash("resolve EP-3-0001 Power-cycled the receiver");
  await room.at(3);
  await alert("b", "DRAG-1");
  expect(await answer("Has this happened before on DRAG-1?")).toMatch(
    /^DRAG-1-0001: Yes, most recently on EP-3/,
  );
});
