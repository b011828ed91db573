import { expect, test } from "vitest";
import { controlRoom } from "../end-to-end/control-room.ts";
import { startAlertmanager } from "./alertmanager-server.ts";

const room = controlRoom();

const wheel = (axis, more = {}) => ({
  labels: { alertname: "WheelHot", vehicle: "KESTREL-1", wheel: axis },
  annotations: { summary: "A wheel is at 71 C" },
  ...more,
});

const everything = () =>
  room.sandbox.slack
    .messages()
    .map(({ text }) => text)
    .join("\n");

test("alerts fire, resolve and fire again in one thread, and one without a vehicle gets a card", async () => {
  await room.begin();
  const { post } = await startAlertmanager(room.sandbox.server.listeningOrigin);
  await post(wheel("x"), wheel("y"));
  await expect.poll(() => room.cards().length).toBe(1);

  await post(wheel("x", { endsAt: new Date().toISOString() }));
  await expect.poll(everything).toMatch(/Alert resolved.*wheel=x/);
  await post(wheel("x"), { labels: { alertname: "DishStuck" } });
  const alertEvents = async () =>
    (await room.incident("KESTREL-1-0001")).events.filter(({ alert }) => alert).map(({ type }) => type);
  await expect
    .poll(alertEvents)
    .toEqual(["AlertReceived", "AlertReceived", "AlertResolved", "AlertReceived"]);
  await expect.poll(everything).toMatch(/Unnamed vehicle.*DishStuck/);
  expect(room.cards()).toHaveLength(2);
});

test("alerts that max_alerts cuts are counted in their incident", async () => {
  await room.begin();
  const { post } = await startAlertmanager(room.sandbox.server.listeningOrigin, { max_alerts: 1 });
  await post(wheel("x"), wheel("y"), wheel("z"));
  await expect
    .poll(async () => JSON.stringify((await room.incident("KESTREL-1-0001")).events ?? []))
    .toContain("cut 2 more");
});
