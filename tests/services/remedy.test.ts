import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { openTelemetry } from "../../src/telemetry/sources.ts";
import { controlRoom, ONCALL, words } from "../end-to-end/control-room.ts";
import { writeRunbookFleet } from "../fleet/runbook-fleet.ts";
import { startAlertmanager } from "./alertmanager-server.ts";
import { startExporter, startInfluxDb, startPrometheus } from "./telemetry-servers.ts";

// From a fault in a real database to its remedy, with YAML alone. Commands are sent by hand, and the clock is the real one.

const room = controlRoom();

const runbook = (when) => `title: Wheel overspeed
when: ${when}
steps:
  - name: desaturate
    command: MTQ_DESAT
    doneWhen: { field: wheelRpm, atMost: 3000, says: wheel under 3000 rpm }
`;

const vehicle = (telemetry, selector) => `name: EP-1
catalogId: 99001
massKg: 100
uplinkMin: 0.01
telemetry: ${telemetry}
channels:
  wheelRpm: { says: wheel speed, unit: rpm, max: 6000, source: 'wheel_rpm${selector}' }
  wheelAmps: { says: wheel current, unit: A, source: 'wheel_amps${selector}' }
`;

/** Three hours that end a minute ago. For the last half hour the wheel speeds up to 5,580 rpm, and draws more. */
function recordPast() {
  const end = Date.now();
  const minutes = Array.from({ length: 180 }, (_, index) => index - 180);
  const record = (valueAt) =>
    minutes.map((minute) => ({ at: end + minute * MINUTE, value: valueAt(minute) }));
  return {
    wheel_rpm: record((minute) => 5600 + 20 * Math.max(-30, minute)),
    wheel_amps: record((minute) => (minute > -30 ? 0.9 : 0.3)),
  };
}

async function startBot(files, env) {
  const scenario = {
    title: "Wheels",
    summary: "A wheel spins up.",
    startsAt: new Date().toISOString(),
    untilMin: 60,
    fleet: "..",
    shifts: [{ fromMin: 0, toMin: 600 }],
  };
  const folder = writeRunbookFleet({
    ...files,
    "vehicles/cube.yaml": "name: CUBE\ncatalogId: 99002\nmassKg: 4\nuplinkMin: 1\n",
    "drills/wheels.yaml": JSON.stringify(scenario),
  });
  const read = await readScenario(join(folder, "drills/wheels.yaml"));
  const source = openTelemetry(env, () => undefined)(read.fleet.vehicles.find(({ name }) => name === "EP-1"));
  await room.sandbox.start(read, () => source);
  return vi.spyOn(room.sandbox.services.physics, "chart");
}

async function waitUntil(isDone) {
  for (const giveUpAt = Date.now() + 2 * MINUTE; !(await isDone()); await setTimeout(250)) {
    if (Date.now() > giveUpAt)
      throw new Error(
        `Gave up on ${isDone}. Slack has:\n${room.sandbox.slack.messages().map(words).join("\n")}`,
      );
    await room.sandbox.advanceTo(Date.now());
  }
}

async function followRemedy(drawChart, past, slowWheel) {
  await waitUntil(() => room.card() && room.files().length > 0);
  const { channel, series } = drawChart.mock.lastCall[0];
  expect(channel).toMatchObject({ name: "wheelRpm", max: 6000 });
  expect(series.slice(0, 170)).toEqual(past.wheel_rpm.slice(0, 170));
  expect(words(room.thread().find(({ files }) => files?.length))).toMatch(
    /Wheel current \(A\).*rose to 0\.9/,
  );
  expect(words(room.card())).toMatch(/rising by 1200 rpm an hour\. It reaches its limit, 6000 rpm/);

  await room.tap("approve");
  await room.tap("claim");
  await room.tap("sent", { on: room.privateTo(ONCALL).at(-1) });
  const status = async () =>
    (await room.sandbox.services.logs.find("EP-1-0001")).incident.sequence.commands[0].status;
  await setTimeout(3000);
  await room.sandbox.advanceTo(Date.now());
  expect(await status()).toBe("sent");

  await slowWheel();
  await waitUntil(async () => (await status()) === "done");
  expect(room.said()).toMatch(/wheel under 3000 rpm/i);
}

test("Prometheus raises an alert through Alertmanager, gives its chart, and confirms its remedy", async () => {
  const past = recordPast();
  const exporter = await startExporter();
  onTestFinished(exporter.stop);
  const report = (rpm) => (exporter.text = `wheel_rpm{vehicle="EP-1"} ${rpm} ${Date.now()}\n`);
  const alertmanager = await startAlertmanager(room.sandbox.server.listeningOrigin);
  const prometheus = await startPrometheus({
    history: Object.fromEntries(
      Object.entries(past).map(([name, samples]) => [
        `${name}{vehicle="EP-1",job="ground",instance="${exporter.address}"}`,
        samples,
      ]),
    ),
    exporters: [exporter],
    alertmanager: alertmanager.address,
    rules: [
      {
        alert: "WheelOverspeed",
        expr: "wheel_rpm > 5590",
        labels: { severity: "critical" },
        annotations: { runbook_url: "https://wiki.example.org/wheels" },
      },
    ],
  });
  onTestFinished(prometheus.stop);
  const drawChart = await startBot(
    {
      "vehicles/ep-1.yaml": vehicle("{ kind: prometheus }", '{vehicle="{vehicle}"}'),
      "runbooks/wheel-overspeed.yaml": runbook("{ alerts: [WheelOverspeed] }"),
    },
    { PROMETHEUS_URL: prometheus.url },
  );
  report(5600);
  await followRemedy(drawChart, past, () => report(2500));
  expect(words(room.thread().find(({ files }) => files?.length))).toMatch(
    /wiki\.example\.org\/wheels.*graph\?g0\.expr=wheel_rpm/,
  );
}, 300_000);

test("a condition in InfluxDB opens the runbook, and its chart and confirmation come from there", async () => {
  const influx = await startInfluxDb();
  onTestFinished(influx.stop);
  const past = recordPast();
  const point = (field, { at, value }) => `adcs,sat=EP-1 ${field}=${value} ${at}`;
  await influx.write(
    Object.entries(past).flatMap(([field, samples]) => samples.map((one) => point(field, one))),
  );
  const drawChart = await startBot(
    {
      "vehicles/ep-1.yaml": vehicle(
        "{ kind: influxdb, database: fleet, measurement: adcs, tags: { sat: EP-1 } }",
        "",
      ),
      "runbooks/wheel-overspeed.yaml": runbook(
        "{ telemetry: { field: wheelRpm, atLeast: 5500, forMin: 2 } }",
      ),
    },
    influx.env,
  );
  await followRemedy(drawChart, past, () =>
    influx.write([point("wheel_rpm", { at: Date.now(), value: 2500 })]),
  );
}, 300_000);
