import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { sendHeartbeat } from "../../handlers/jobs/heartbeat.ts";
import { iso } from "../../physics/time.ts";
import { pagerDuty } from "../../src/pager/pagerduty.ts";
import { cdmText } from "../cdm-builder.ts";
import { loopback } from "../loopback.ts";
import { BACKUP, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();

const alert = (labels = {}, status = "firing", fromMin = 0) => ({
  status,
  labels: { alertname: "WheelHot", vehicle: "kestrel-1", ...labels },
  annotations: { summary: "A wheel is at 71 C" },
  startsAt: iso(T(fromMin)).replace("Z", "326155Z"),
  endsAt: "0001-01-01T00:00:00Z",
});

async function notify(alerts, more = {}) {
  const { status, json } = await room.http("POST", "/v1/alertmanager", { version: "4", alerts, ...more });
  expect(status, json.detail).toBe(202);
  return json.incidentIds;
}

const typesIn = async (id) => (await room.incident(id)).events.map(({ type }) => type);

const [TEAM_KEY, BACKUP_KEY] = ["t", "b"].map((letter) => letter.repeat(32));
const SECRET = "the-signing-secret";

/** The sandbox has no pager, so the test hands it one that rings a server of its own. */
async function withPager(options = {}) {
  const server = await loopback(202);
  const edit = (fleet, vehicle) => {
    fleet.people[0].pagerDutyId = "PONCALL";
    options.edit?.(fleet, vehicle);
  };
  await room.begin({ ...options, edit });
  const ownKeys = { [BACKUP]: BACKUP_KEY };
  room.sandbox.services.pager = pagerDuty({
    url: server.url,
    routingKey: TEAM_KEY,
    ownKeys,
    webhookSecret: SECRET,
  });
  const taken = (action) =>
    server.requests
      .filter(({ status, json }) => status === 202 && json.event_action === action)
      .map(({ json }) => json);
  return { server, taken };
}

function acknowledge(data, { user = "PONCALL", secret = SECRET } = {}) {
  const agent = { type: "user_reference", id: user, summary: "Somebody" };
  const body = JSON.stringify({ event: { event_type: "incident.acknowledged", agent, data } });
  const signature = `v1=${"0".repeat(64)},v1=${createHmac("sha256", secret).update(body).digest("hex")}`;
  return room.http("POST", "/webhooks/pagerduty", body, {
    authorization: "",
    "x-pagerduty-signature": signature,
  });
}

describe("Alertmanager's webhook", () => {
  test("each alert of a batch finds its own incident, and the batch again changes nothing", async () => {
    await room.begin();
    const batch = [
      alert({ wheel: "x" }),
      alert({ wheel: "y" }),
      alert({ alertname: "RadioCold" }),
      alert({ vehicle: undefined }),
      7,
    ];
    const ids = await notify(batch);
    expect(ids.slice(0, 2)).toEqual(["KESTREL-1-0001", "KESTREL-1-0002"]);
    const messages = room.sandbox.slack.messages().length;
    expect([ids.length, await notify(batch), room.sandbox.slack.messages().length]).toEqual([
      4,
      ids,
      messages,
    ]);
    expect(
      room
        .cards()
        .map(({ text }) => text)
        .slice(2),
    ).toEqual([
      expect.stringMatching(/^Unnamed vehicle.*WheelHot/),
      expect.stringContaining("could not be read: 7"),
    ]);
    expect(words(room.card())).toMatch(/wheel=x.*wheel=y/s);
  });

  test("a fleet maps the label names, and a catalogue number names a vehicle", async () => {
    await room.begin({
      edit: (fleet) => Object.assign(fleet.alerts, { vehicle: ["norad"], fault: ["kind"] }),
    });
    const norad = String(room.sandbox.services.fleet.vehicles[0].catalogId);
    const [id] = await notify([alert({ vehicle: "another", norad, kind: "slow_leak" })]);
    expect(await room.incident(id)).toMatchObject({ vehicle: "KESTREL-1", fault: { name: "slow-leak" } });
  });

  test("a flapping alert stays one incident and one page, and closes after a quiet hour", async () => {
    const { taken } = await withPager();
    const ids = new Set();
    for (const minute of [2, 4, 6, 8, 10]) {
      await room.at(minute);
      for (const status of ["firing", "resolved", "resolved"])
        ids.add(...(await notify([alert({}, status, minute)])));
    }
    expect([...ids]).toEqual(["KESTREL-1-0001"]);
    expect(room.said().match(/Alert resolved/g)).toHaveLength(3);
    expect(words(room.card())).toContain("No alert is firing");
    await room.at(69);
    expect([taken("trigger").length, taken("resolve").length]).toEqual([1, 0]);
    await room.at(70);
    expect([(await room.incident("KESTREL-1-0001")).status, taken("resolve").length]).toEqual(["closed", 1]);
  });

  test("nothing closes while one alert fires, even one that returns with its old start time", async () => {
    await room.begin();
    const [id] = await notify([alert({ wheel: "x" }), alert({ wheel: "y" })]);
    await notify([alert({ wheel: "x" }, "resolved"), alert({ wheel: "y" }, "resolved")]);
    await notify([alert({ wheel: "y" })]);
    await room.at(70);
    expect((await room.incident(id)).status).toBe("escalated");
  });

  test("a resolved alert never closes what a detector still sees", async () => {
    await room.begin({ name: "slow-leak", set: [] });
    const leak = (status) => notify([alert({ fault: "slow-leak" }, status)]);
    const [id] = await leak("firing");
    await leak("resolved");
    await room.at(70);
    expect(room.said()).toContain("The detector has not cleared the fault");
    expect(await typesIn(id)).not.toContain("Closed");
  });

  test("alerts that were cut, never seen firing or unreadable all reach the channel", async () => {
    const { taken } = await withPager();
    expect(
      await notify([alert()], { truncatedAlerts: 3, groupLabels: { alertname: "WheelHot" } }),
    ).toHaveLength(2);
    expect(await notify([alert({ alertname: "Blip" }, "resolved")])).toEqual([]);
    expect((await room.http("POST", "/v1/alertmanager", { alerts: "none" })).status).toBe(400);
    expect(
      room
        .cards()
        .map(({ text }) => text)
        .slice(1),
    ).toEqual([
      expect.stringContaining("cut 3 more"),
      expect.stringMatching(/never saw firing.*Blip/s),
      expect.stringContaining("could not be read"),
    ]);
    expect(taken("trigger").at(-1).payload.summary).toContain("could not be read");
  });
});

describe("the pager", () => {
  test("a decision rings once with enough to act on, and deciding resolves the page", async () => {
    const { server, taken } = await withPager();
    await room.warn();
    const [page] = taken("trigger");
    expect(server.requests.map(({ path }) => path)).toEqual(["/v2/enqueue"]);
    expect(page).toMatchObject({
      routing_key: TEAM_KEY,
      payload: {
        severity: "critical",
        summary: expect.stringMatching(/^KESTREL-1: approve .* UTC.* \[KESTREL-1-0001\]$/),
      },
    });
    await room.tap("approve");
    expect(taken("resolve")).toEqual([
      { event_action: "resolve", routing_key: TEAM_KEY, dedup_key: page.dedup_key },
    ]);
  });

  test("acknowledging there is I'm on it, and a rise in risk rings again under a new key", async () => {
    const { taken } = await withPager();
    const id = await room.warn();
    const [{ dedup_key, payload }] = taken("trigger");
    expect((await acknowledge({ incident_key: dedup_key }, { secret: "another" })).status).toBe(401);
    await acknowledge({ incident_key: dedup_key }, { user: "PSTRANGER" });
    expect(room.card(1).text).toContain("PSTRANGER");
    expect(await typesIn(id)).not.toContain("Acknowledged");

    await acknowledge({ incident_key: null, title: payload.summary });
    expect(words(room.card())).toContain(`<@${ONCALL}> is on it`);
    // Four times the radius is sixteen times the Pc.
    await room.at(3);
    await room.warn({ messageId: "CDM-0413", createdAt: T(3), hbrM: 20 });
    expect(
      taken("trigger").map((page) => [page.dedup_key === dedup_key, /tenfold/.test(page.payload.summary)]),
    ).toEqual([
      [true, false],
      [false, true],
    ]);
  });

  test("what can wait for working hours never rings", async () => {
    const { server } = await withPager({ name: "slow-leak", set: [] });
    const [id] = await notify([alert({ fault: "slow-leak" })]);
    await room.at(480);
    expect((await room.incident(id)).events.some(({ page }) => page)).toBe(true);
    expect(server.requests).toEqual([]);
  });

  test("with Slack down it rings all the same, and the backup is rung without waiting for their turn", async () => {
    const { taken } = await withPager();
    room.sandbox.slack.down = true;
    await room.http("POST", "/v1/cdms", cdmText());
    const rung = () => taken("trigger").map(({ routing_key }) => routing_key);
    expect(rung()).toEqual([TEAM_KEY]);
    await room.at(2.5);
    await expect.poll(rung).toEqual([TEAM_KEY, BACKUP_KEY]);
    room.sandbox.slack.down = false;
    await expect
      .poll(() => room.card() && room.said(), { timeout: 60_000 })
      .toContain("could not be delivered through Slack");
    await room.tap("approve");
    await expect.poll(() => taken("resolve").length).toBe(2);
  });

  test("a page that the pager refuses goes to the backup and then everyone at once, and no further", async () => {
    const { server } = await withPager();
    server.status = 400;
    const id = await room.warn();
    const failures = (await room.incident(id)).events.filter(({ type }) => type === "PageFailed");
    expect(failures.map(({ page, at }) => [page, at])).toEqual(
      [[BACKUP], [ONCALL, BACKUP], undefined].map((page) => [page, iso(T(2))]),
    );
    expect(room.cards().map(({ text }) => text)).toContainEqual(
      expect.stringContaining("PagerDuty answered 400"),
    );
  });

  test("one busy answer is tried again under the same key, and wakes nobody else", async () => {
    const { server, taken } = await withPager();
    server.status = 429;
    const id = await room.warn();
    server.status = 202;
    await expect.poll(() => taken("trigger").length).toBe(1);
    expect(new Set(server.requests.map(({ json }) => json.dedup_key)).size).toBe(1);
    expect(await typesIn(id)).not.toContain("PageFailed");
  });
});

describe("watching the bot", () => {
  test("/metrics counts without naming, and the heartbeat stops while urgent work is stuck", async () => {
    await room.begin();
    const { services, slack, server } = room.sandbox;
    let beats = 0;
    services.heartbeat = async () => void beats++;
    slack.down = true;
    await room.warn();
    await sendHeartbeat(services);
    await room.at(8);
    await sendHeartbeat(services);
    const metrics = await (await fetch(`${server.listeningOrigin}/metrics`)).text();
    slack.down = false;
    expect([beats, room.errors.splice(0)]).toEqual([1, [expect.stringContaining("heartbeat is withheld")]]);
    expect(metrics).toContain("\ngonogo_open_incidents 1\n");
    expect(metrics).toContain('\ngonogo_urgent_work_late_seconds{lane="slack"} 360\n');
    expect(metrics).not.toContain("KESTREL");
  });
});
