import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { drill } from "../../src/sandbox/drill.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { WHEELS, writeRunbookFleet } from "../fleet/runbook-fleet.ts";
import { buttonsOf, controlRoom, ONCALL, SCIENTIST, words } from "./control-room.ts";

const room = controlRoom();

const steady = (value) => [{ atMin: 0, value }];
const SPINNING_UP = [
  { atMin: 0, value: 2000 },
  { atMin: 10, value: 6000 },
];

function scenarioOf({ channels = {}, truth = {}, files = {}, ...more } = {}) {
  const scenario = {
    title: "Wheels",
    summary: "A wheel spins up.",
    startsAt: "2027-01-12 03:00",
    untilMin: 90,
    fleet: "..",
    shifts: [{ fromMin: 0, toMin: 600 }],
    truth: {
      channels: { wheelRpm: SPINNING_UP, safeMode: steady(0), torquersOn: steady(0), ...channels },
      ...truth,
    },
    ...more,
  };
  return readScenario(
    join(
      writeRunbookFleet({ "drills/wheels.yaml": JSON.stringify(scenario), ...files }),
      "drills/wheels.yaml",
    ),
  );
}

async function run(given, answer = "approve") {
  const report = await drill(room.sandbox, await scenarioOf(given), answer);
  return {
    decisions: report.decisions.map(({ action, tier }) => `${action} ${tier}`),
    sent: report.commands.map(({ action, step }) => `${action}/${step}`),
    cards: report.messages.filter(({ inThread }) => !inThread).length,
    said: report.messages.map(({ text }) => text).join("\n"),
  };
}

const GATED = ["wheel-overspeed gated"];

describe("a drill takes a runbook down each of its branches", () => {
  test("the wheel slows, and the alert and the reading are one incident", async () => {
    const alerts = [
      { atMin: 9, id: "1", vehicle: "EP-1", fault: "wheel_overspeed", summary: "Wheel 2 is fast" },
    ];
    const { said, ...outcome } = await run({ alerts });
    expect(outcome).toEqual({ decisions: GATED, sent: ["wheel-overspeed/desaturate"], cards: 1 });
    expect(said).toMatch(
      /In safe mode \(safeMode is 1\)\? No.*Wheel under 3,000 rpm.*Closed: telemetry shows that it is over/is,
    );
  });

  test("desaturation does nothing, so safe mode gets a go of its own, and nothing is proposed again", async () => {
    const { said, ...outcome } = await run({ truth: { failing: ["MTQ_DESAT"] } });
    expect(outcome).toEqual({
      decisions: GATED,
      sent: ["wheel-overspeed/desaturate", "wheel-overspeed/safe_mode"],
      cards: 1,
    });
    expect(said).toMatch(
      /Desaturate did not work.*Send MODE_SAFE\? It cannot be undone.*safe mode needs your go.*Go given for safe mode/s,
    );
  });

  test("safe mode fails too, so it stops, is undone and goes to a person", async () => {
    const { decisions, sent } = await run({ truth: { failing: ["MTQ_DESAT", "MODE_SAFE"] } });
    expect(sent.map((one) => one.split("/")[1])).toEqual(["desaturate", "safe_mode", "stop"]);
    expect(decisions).toEqual([...GATED, "escalate gated"]);
  });

  test("in safe mode it only asks for a call", async () => {
    const { said, ...outcome } = await run({ channels: { safeMode: steady(1) }, untilMin: 40 });
    expect(outcome).toEqual({ decisions: GATED, sent: [], cards: 1 });
    expect(said).toContain("Call the attitude lead");
  });

  test("with no telemetry the check takes neither way", async () => {
    const { sent, said } = await run({ truth: { dropouts: [{ fromMin: 13, toMin: 90 }] }, untilMin: 40 });
    expect(sent).toEqual([]);
    expect(said).toContain("Telemetry for safeMode is stale or missing");
  });

  test("a rejection sends nothing", async () => {
    expect(await run({ untilMin: 40 }, "reject")).toMatchObject({ decisions: GATED, sent: [] });
  });

  test("standing authority acts on telemetry, never on an alert's text, and never past a hold point", async () => {
    const alone = {
      shifts: [{ fromMin: 500, toMin: 600 }],
      files: { "runbooks/wheel-overspeed.yaml": `standing: true\n${WHEELS}` },
    };
    const failing = await run({ ...alone, truth: { failing: ["MTQ_DESAT"] } }, "none");
    expect(failing.decisions[0]).toBe("wheel-overspeed auto");
    expect(failing.sent).toEqual(["wheel-overspeed/desaturate", "wheel-overspeed/stop"]);
    const alerts = [
      { atMin: 1, id: "1", vehicle: "EP-1", fault: "WheelOverspeed", summary: "Wheel 2 is fast" },
    ];
    expect(
      await run({ ...alone, alerts, channels: { wheelRpm: steady(2000) }, untilMin: 20 }, "none"),
    ).toMatchObject({ decisions: GATED, sent: [] });
  });
});

test("an approver asks for a runbook, reads what it covers, and sends it by hand", async () => {
  await room.sandbox.start(await scenarioOf({ channels: { wheelRpm: steady(4000) } }), () => undefined);
  await room.slash("run wheel-overspeed CUBE");
  expect(words(room.privateTo(ONCALL).at(-1))).toContain("wheel-overspeed: Wheel overspeed (EP-1)");
  await room.slash("run wheel-overspeed EP-1", SCIENTIST);
  expect(room.cards()).toEqual([]);

  await room.slash("run Wheel_Overspeed ep-1");
  const card = words(room.card());
  for (const text of [
    "send MTQ_DESAT WHEEL=2",
    "If it fails, go to 3",
    "after another go, send MODE_SAFE",
    "Cannot be undone: safe mode",
    "wiki.example.org/wheels",
  ])
    expect(card).toContain(text);
  await room.tap("approve");
  await room.at(7);
  expect(buttonsOf(room.card())).toEqual(expect.arrayContaining(["go_on", "check_fails", "abort"]));
  expect(await room.home()).toMatch(/Needs you now.*EP-1-0001.*answer by.*Other open incidents/);
  for (const button of ["check_fails", "claim", "sent", "worked"]) await room.tap(button);
  expect(room.card().text).toContain("the “Wheel overspeed” runbook is done");
  expect((await room.incident("EP-1-0001")).status).toBe("closed");
});
