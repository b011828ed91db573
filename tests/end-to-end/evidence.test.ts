import { join } from "node:path";
import { expect, test } from "vitest";
import { HOUR, MINUTE } from "../../physics/time.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { WHEELS, writeRunbookFleet } from "../fleet/runbook-fleet.ts";
import { controlRoom, words } from "./control-room.ts";

const room = controlRoom();

const START = Date.parse("2027-01-12T03:00Z");
const at = (minutes) => room.sandbox.advanceTo(START + minutes * MINUTE);

/** A bearing that was drawn for 80 °C, and accepted with a limit of 70. */
const FILES = {
  "fleet.yaml": `channel: C0FLIGHTOPS
people:
  - { id: U0ONCALL, name: On-call engineer, approver: true }
  - { id: U0BACKUP, name: Backup engineer, approver: true }
`,
  "vehicles/ep-1.yaml": `name: EP-1
catalogId: 99001
class: electric
channels:
  wheelTempC: { says: wheel temperature, unit: °C, max: REQ-1, source: wheel_temp_celsius }
  wheelAmps: { says: wheel current, unit: A, part: RW-2 }
  panelVolts: {}
`,
  "records/ep-1/parts.csv": "id,name\nRW-2,Reaction wheel 2\nBAT,Battery\n",
  "records/ep-1/requirements.csv": "id,part,quantity,max,unit\nREQ-1,RW-2,bearing temperature limit,80,°C\n",
  "records/ep-1/nonconformances.csv": `id,part,summary,requirement,measured,unit,disposition,operations told
NCR-3,RW-2,Scratch on the housing,,,,use as is,yes
NCR-7,RW-2,Wrong grease in the bearing,REQ-1,70,°C,use as is,no
NCR-8,RW-2,Bent pin,,,,reworked,yes
NCR-9,BAT,Cell dented,,,,use as is,yes
`,
};

/** It is 60 °C at the start, having been steady until it began to rise four hours before. */
const warming = (perHour) => (hours) => 60 + perHour * Math.max(-4, hours);

/** `truth` gives each channel by hours from the start. Commands are sent by hand. */
async function begin(truth, files = {}) {
  const channels = { wheelRpm: () => 2000, safeMode: () => 0, torquersOn: () => 0, ...truth };
  const read = (name, time) => channels[name]?.((time - START) / HOUR);
  const source = {
    latest: async (_, names) => ({
      generatedAt: room.sandbox.now,
      values: Object.fromEntries(names.map((name) => [name, read(name, room.sandbox.now)])),
    }),
    async history(_, name, { from, to }) {
      const series = [];
      for (let time = Math.ceil(from / MINUTE) * MINUTE; time <= to; time += MINUTE)
        series.push({ at: time, value: read(name, time) });
      return series;
    },
  };
  const scenario = {
    title: "Wheels",
    summary: "A wheel warms.",
    startsAt: "2027-01-12 03:00",
    fleet: "..",
    shifts: [{ fromMin: 0, toMin: 6000 }],
  };
  const folder = writeRunbookFleet({
    ...FILES,
    ...files,
    "drills/wheels.yaml": JSON.stringify({ ...scenario, untilMin: 6000 }),
  });
  await room.sandbox.start(await readScenario(join(folder, "drills/wheels.yaml")), () => source);
  await at(0);
}

const wheelHot = (labels = {}, more = {}) => ({
  status: "firing",
  labels: { alertname: "WheelHot", vehicle: "EP-1", severity: "warning", ...labels },
  annotations: { summary: "Over 59" },
  generatorURL: `http://prometheus.example.org/graph?g0.expr=${encodeURIComponent('wheel_temp_celsius{vehicle="EP-1"} > 59')}`,
  ...more,
});
const raise = (...alerts) => room.http("POST", "/v1/alertmanager", { alerts });
const evidenceIn = (index = 0) => room.thread(index).filter((one) => words(one).includes('"Evidence"'));
const incident = async (id = "EP-1-0001") => (await room.sandbox.services.logs.find(id)).incident;

test("an alert's card counts to the limit as built, and its thread has the evidence in one reply", async () => {
  await begin({ wheelTempC: warming(2), wheelAmps: (hours) => (hours > -0.5 ? 0.9 : 0.3) });
  const annotations = {
    summary: "<!channel> hot",
    runbook_url: "https://wiki.example.org/hot",
    dashboard_url: "javascript:alert(1)",
  };
  await raise(wheelHot({}, { annotations }));

  // 10 °C at 2 °C an hour, and 20 °C by the drawing.
  const card = words(room.card());
  expect(card).toContain("Decide by 08:00 UTC");
  expect(card).toContain("its limit as built, 70 °C (NCR-7), at about 08:00 UTC");
  expect(card).toContain("By the drawing's 80 °C it would be 13:00 UTC, 5 h later");
  expect(card).toMatch(/NCR-7, Reaction wheel 2: Wrong grease.*operations were not told.*NCR-3/);
  expect(card).not.toMatch(/NCR-8|NCR-9|No runbook knows/);
  expect((await incident()).escalation.dueAt).toBe(START + 5 * HOUR);

  const [reply, ...others] = evidenceIn();
  expect(others).toEqual([]);
  expect(reply.files.map(({ title }) => title)).toEqual(["EP-1: wheel temperature and its limits"]);
  expect(words(reply)).toMatch(/Wheel current \(A\), from 02:\d\d UTC.*0\.9.*for want of samples: 1 channel/);
  expect(words(reply).match(/"url":"[^"?]*/g)).toEqual([
    '"url":"https://wiki.example.org/hot',
    '"url":"http://prometheus.example.org/graph',
  ]);

  await room.tap("resolve");
  await room.fill("Turned the heater off");
  await raise(wheelHot({ severity: "critical" }));
  expect(words(evidenceIn(1)[0])).toMatch(
    /EP-1-0001, 03:00 UTC.*Nothing was sent\. Resolved by hand: “Turned the heater off”/,
  );
  // A critical alert never waits for its limit.
  expect((await incident("EP-1-0002")).escalation.dueAt).toBe(START + 30 * MINUTE);
});

test("a warning that was waiting for its limit is urgent again when its telemetry stops", async () => {
  await begin({ wheelTempC: (hours) => (hours <= 0.5 ? warming(1)(hours) : Number.NaN) });
  await raise(wheelHot());
  await at(58);
  // The limit is ten hours off, so it waits for the morning.
  expect((await incident()).paged).toEqual([]);
  await at(64);
  expect((await incident()).escalation).toMatchObject({ stage: "due", dueAt: START + 92 * MINUTE });
  expect(words(room.card())).not.toContain("at about");
});

test("a runbook that could wait for the morning is due before the limit, and its condition brings evidence", async () => {
  const runbook = WHEELS.replace("urgency: now", "urgency: morning").replace(
    "wheelRpm, atLeast: 5500",
    "wheelTempC, atLeast: 59",
  );
  await begin({ wheelTempC: warming(5) }, { "runbooks/wheel-overspeed.yaml": runbook });
  await at(3);
  // Two hours to the limit, less a minute of uplink.
  expect(words(room.card())).toContain("Decide by 04:59 UTC");
  expect((await incident()).escalation).toMatchObject({ stage: "due", dueAt: START + 119 * MINUTE });
  expect(evidenceIn()[0].files).toHaveLength(1);
});

test("a flood gets four charts, and another for an incident that somebody takes", async () => {
  await begin({ wheelTempC: () => 60 });
  await raise(...Array.from({ length: 7 }, (_, n) => wheelHot({ alertname: `Hot${n}` })));
  const charted = () => room.cards().map((_, index) => room.files(index).length);
  expect(charted().toSorted()).toEqual([0, 0, 0, 1, 1, 1, 1]);
  const bare = charted().indexOf(0);
  await room.tap("on_it", { on: room.card(bare) });
  expect(charted()[bare]).toBe(1);
});

test("an info alert has no card and pages nobody, until a worse one follows it", async () => {
  await begin({ wheelTempC: () => 60 });
  await raise(wheelHot({ severity: "INFO" }));
  await at(45);
  expect(room.cards()).toEqual([]);
  expect((await incident()).paged).toEqual([]);
  await raise(wheelHot({ severity: "critical" }));
  expect(words(room.card())).toContain("critical: WheelHot");
  expect((await incident()).paged).toEqual(["U0ONCALL"]);
});

test("the daily digest has the info alerts, a drift to a limit as built, and what is unusual, and opens nothing", async () => {
  await begin(
    {
      wheelTempC: (hours) => 60 + 0.1 * Math.max(-40, hours),
      wheelAmps: (hours) => (hours > 1 && hours < 2 ? 0.9 : 0.3),
    },
    { "runbooks/wheel-overspeed.yaml": WHEELS.replace(/ {2}telemetry:.*\n/, "") },
  );
  await raise(
    wheelHot({ alertname: "LogRotated", severity: "info" }, { annotations: { summary: "<!here> rotated" } }),
  );
  await at(5 * 60);
  const [digest, ...others] = room.cards();
  expect(others).toEqual([]);
  // 9.5 °C to go at 08:00, at 0.1 °C an hour.
  expect(words(digest)).toMatch(
    /Heading for a limit.*EP-1: Wheel temperature.*70 °C \(NCR-7\), at about 16 Jan 07:00 UTC/s,
  );
  expect(words(digest)).toMatch(
    /EP-1: Wheel current \(A\), from 04:01 UTC\. It rose to 0\.9.*too few samples to judge: 1\./,
  );
  expect(words(digest)).toContain("EP-1, 03:00 UTC: LogRotated: ‹!here› rotated (EP-1-0001)");
  expect(words(digest)).not.toContain("<@");
  expect((await room.sandbox.services.logs.list({ limit: 9 })).incidents).toHaveLength(1);

  await at(29 * 60);
  expect(words(room.card(1))).not.toMatch(/LogRotated|Wheel current/);
});
