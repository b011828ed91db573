import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { buttonsOf, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();

const SAFE_MODE = { id: "417", vehicle: "KESTREL-1", summary: "Entered safe mode", severity: "critical" };

const alert = async (changes = {}) =>
  (await room.http("POST", "/v1/alerts", { ...SAFE_MODE, ...changes })).json.incidentIds[0];

const monitor = (body) => room.http("POST", "/v1/alertmanager", body);

const bodiesOf = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8"));

const eventsOf = async (id, type) => (await room.incident(id)).events.filter((event) => event.type === type);

const pagesOf = async (id) => (await room.incident(id)).events.filter(({ page }) => page).length;

describe("a burn on standing authority", () => {
  const beginUnattended = () =>
    room.begin({
      edit(fleet) {
        fleet.rota = { weekly: [], dated: [{ person: ONCALL, from: T(5000), to: T(6000) }] };
      },
    });

  test("waits for a person while an alert is open, and its card names the alert", async () => {
    await beginUnattended();
    const safeMode = await alert();
    await room.warn();
    expect(buttonsOf(room.card(1))).toContain("approve");
    expect(words(room.card(1))).toMatch(new RegExp(`Also open.*Entered safe mode.*${safeMode}`));
    await room.at(80);
    expect(room.sent()).toEqual([]);
  });

  test("goes ahead beside a notice, but lapses and pages when a warning comes between its steps", async () => {
    await beginUnattended();
    await alert({ id: "1", summary: "Log rotated", severity: "info" });
    const approach = await room.warn();
    for (let minute = 5; room.sent().length === 0 && minute < 70; minute += 5) await room.at(minute);
    expect(room.sent()).toEqual(["preheat"]);

    await alert({ severity: "warning" });
    await room.at(80);
    expect(room.sent()).toEqual(["preheat", "heater_off"]);
    expect(await eventsOf(approach, "Stopped")).toMatchObject([
      { cause: "lapsed", reason: expect.stringContaining("(A2)"), page: expect.arrayContaining([ONCALL]) },
    ]);
  });
});

test("a card that asks for a go follows the vehicle's other incidents as they open and close", async () => {
  await room.begin();
  await room.warn();
  const safeMode = await alert();
  expect(words(room.card())).toContain(safeMode);
  await room.slash(`resolve ${safeMode} It has recovered`);
  expect(words(room.card())).not.toContain(safeMode);
});

describe("an alert's id", () => {
  test("belongs to its vehicle", async () => {
    await room.begin();
    const first = await alert();
    expect(await alert({ vehicle: "KESTREL-9" })).not.toBe(first);
    expect(await alert({ vehicle: "kestrel 1" })).toBe(first);
    expect(await eventsOf(first, "AlertReceived")).toHaveLength(1);
    expect(room.cards()).toHaveLength(2);
  });

  test("stands for a new occurrence when it is worse, or a day later with no time of its own", async () => {
    await room.begin();
    const dated = { id: "dated", fault: "wheel", at: "2027-01-12T03:01:00Z" };
    const [first, other] = [await alert({ severity: "warning" }), await alert(dated)];
    expect([await alert(), await alert(), await alert({ severity: "warning" })]).toEqual([
      first,
      first,
      first,
    ]);
    expect(await eventsOf(first, "AlertReceived")).toMatchObject([{}, { worse: true }]);
    for (const id of [first, other]) await room.slash(`resolve ${id} It has recovered`);
    expect(await alert()).toBe(first);

    await room.restart({ at: 1500 });
    expect(await alert(dated)).toBe(other);
    const second = await alert();
    expect(second).not.toBe(first);
    expect(await alert()).toBe(second);
  });

  test("is still a repeat if 0.1.0 took it in, for that vehicle alone", async () => {
    await room.begin();
    const first = await alert();
    await room.sandbox.services.receipts.save("alert:old", first);
    expect(await alert({ id: "old", summary: "Wheel speed high" })).toBe(first);
    expect(await alert({ id: "old", vehicle: "KESTREL-9" })).not.toBe(first);
  });
});

test("an alert that somebody took and never resolved does not swallow a later one", async () => {
  await room.begin();
  const id = await alert({ fault: "attitude" });
  await room.tap("on_it");
  await room.at(10);
  await alert({ id: "418", fault: "attitude" });
  expect(await pagesOf(id)).toBe(1);

  await room.restart({ at: 3000 });
  await alert({ id: "419", fault: "attitude", summary: "Tumbling" });
  await alert({ id: "420", fault: "attitude", summary: "Tumbling" });
  expect(await pagesOf(id)).toBe(2);
  expect(room.thread().findLast(({ text }) => text.includes(`<@${ONCALL}>`)).text).toContain("Tumbling");
  expect(buttonsOf(room.card())).toContain("on_it");
});

test("Prometheus resolving an alert whose series has gone is no recovery, and one with a fresh sample is", async () => {
  await room.begin({
    edit: (_, vehicle) =>
      Object.assign(vehicle, { telemetry: { kind: "prometheus" }, channels: { safeMode: { flag: true } } }),
  });
  let generatedAt = T(4);
  const latest = async () => ({ generatedAt, values: { safeMode: 1 } });
  const source = vi
    .spyOn(room.sandbox.services, "telemetryOf")
    .mockReturnValue({ latest, history: async () => [] });
  onTestFinished(() => source.mockRestore());
  const entry = { labels: { alertname: "SafeMode", vehicle: "KESTREL-1" }, startsAt: "2027-01-12T03:01:00Z" };
  const [id] = (await monitor({ alerts: [{ ...entry, status: "firing" }] })).json.incidentIds;
  const resolve = () =>
    monitor({ alerts: [{ ...entry, status: "resolved", endsAt: "2027-01-12T03:09:00Z" }] });

  await room.at(10);
  await resolve();
  expect(await eventsOf(id, "AlertResolved")).toEqual([]);
  expect(room.said()).toContain("its data stopped");
  generatedAt = T(9.5);
  await resolve();
  expect(await eventsOf(id, "AlertResolved")).toHaveLength(1);
});

describe("Grafana", () => {
  test("resolving for missing data is no recovery, but a later true resolve is", async () => {
    await room.begin();
    const [firing, missing] = bodiesOf("grafana-missing-series.json");
    const [id] = (await monitor(firing)).json.incidentIds;
    await monitor(missing);
    await monitor(missing);
    await room.at(130);
    expect(await eventsOf(id, "Closed")).toEqual([]);
    expect(await pagesOf(id)).toBe(3);
    expect(room.said().match(/its data stopped/g)).toHaveLength(1);
    expect(words(room.card())).toContain("its data stopped");

    await monitor({ alerts: [{ ...firing.alerts[0], status: "resolved" }] });
    await room.at(200);
    expect(await eventsOf(id, "Closed")).toHaveLength(1);
  });

  test.each(["NoData", "Error", "Paused", "RuleDeleted", "Updated", "NoData, KeepLast"])(
    "resolving for the reason %s is no recovery",
    async (reason) => {
      const [{ alerts }] = bodiesOf("grafana-missing-series.json");
      const entry = { ...alerts[0], labels: { alertname: reason, vehicle: "KESTREL-1" } };
      const [id] = (await monitor({ alerts: [entry] })).json.incidentIds;
      const annotations = { grafana_state_reason: reason };
      await monitor({ alerts: [{ ...entry, status: "resolved", annotations }] });
      expect(await eventsOf(id, "AlertResolved")).toEqual([]);
    },
  );

  test("resolving under a new start time resolves the alert, and under an earlier one does not", async () => {
    await room.begin();
    const [firing, resolved] = bodiesOf("grafana-resolve-new-start.json");
    const [id] = (await monitor(firing)).json.incidentIds;
    await monitor({ alerts: [{ ...resolved.alerts[0], startsAt: "2027-01-12T01:00:00Z" }] });
    expect(await eventsOf(id, "AlertResolved")).toEqual([]);
    expect((await monitor(resolved)).json.incidentIds).toEqual([id]);
    await room.at(70);
    expect(await eventsOf(id, "Closed")).toHaveLength(1);
    expect(await pagesOf(id)).toBe(1);
  });
});

test("deeply nested labels are refused in a few words, and the rest of their batch pages", async () => {
  await room.begin();
  const deep = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
  const good = JSON.stringify(bodiesOf("grafana-missing-series.json")[0].alerts[0]);
  const { status, json } = await monitor(
    `{"groupLabels":{"a":${deep}},"alerts":[{"status":"firing","labels":{"a":${deep}}},${deep},${good}]}`,
  );
  expect(status).toBe(400);
  expect(json.detail).toMatch(/^2 of 3 alerts .* nested .{0,150}$/);
  const card = room.cards().find(({ text }) => text.includes("BusVoltageLow"));
  expect(card.text).toContain(`<@${ONCALL}>`);
});
