import { expect, test } from "vitest";
import { describeSilence } from "../../agent/facts/decision.ts";

const steps = [
  { kind: "question", name: "confirm", next: "send" },
  { kind: "command", name: "send", next: "end", evidence: { kind: "reading" } },
];
const answered = [{ step: "confirm", asked: true, answeredBy: ["U0ONCALL"], outcome: true }];
const running = (more) => ({
  proposal: { plan: { steps } },
  commands: [{ name: "send", status: "waiting" }],
  visits: answered,
  ...more,
});
const sent = [{ name: "send", status: "sent" }];

test.each([
  ["nothing is authorised", {}, {}, "nothing is sent"],
  ["the incident is closed", { closedAt: 1 }, {}, undefined],
  ["a procedure is running", { sequence: running() }, {}, "the authorised commands go ahead"],
  [
    "a procedure waits for an answer",
    { sequence: running({ visits: [{ step: "confirm", asked: true, answeredBy: [] }] }) },
    {},
    "the procedure stops",
  ],
  [
    "a person sends the commands",
    { sequence: running() },
    { manualLink: true },
    "Gonogo sends no further step",
  ],
  [
    "commanding is locked with a command on board",
    { sequence: running({ commands: sent }) },
    { locks: [{ cause: "clock" }] },
    "Gonogo sends no further step, and what is already on board may still run",
  ],
  [
    "an abort is not yet confirmed",
    { sequence: running({ commands: sent, stopped: { cause: "aborted" } }) },
    {},
    "Gonogo sends only undos, and what is already on board may still run",
  ],
])("what silence does is told truly when %s", (_, incident, context, expected) => {
  expect(describeSilence({ incident, ...context })).toBe(expected);
});
