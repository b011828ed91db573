import { expect, test } from "vitest";
import { loadOverview } from "../../handlers/overview.ts";
import { handoverMessage } from "../../handlers/views/home/handover.ts";
import { homeView } from "../../handlers/views/home/home-tab.ts";
import { incidentsMessage, statusMessage } from "../../handlers/views/home/overview.ts";
import { privateReportMessage } from "../../handlers/views/record/report.ts";
import { homeView as homeSchema, messageBlocks } from "../../src/sandbox/slack/blocks.ts";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

/** KESTREL-1 and copies of it. They have no telemetry, which spares their detectors. */
const beginWith = (count) =>
  room.begin({
    linking: () => undefined,
    edit(fleet, first) {
      for (let number = 2; number <= count; number++)
        fleet.vehicles.push({ ...first, name: `KESTREL-${number}`, catalogId: 80_000 + number });
    },
  });

const alert = (
  number,
  severity,
  summary = `Trouble with the wheels, in more words than a row has room for`,
) =>
  room.http("POST", "/v1/alerts", {
    id: `${number} ${summary}`,
    vehicle: `KESTREL-${number}`,
    severity,
    summary,
  });

async function answer(command) {
  await room.slash(command);
  return room.privateTo(ONCALL).at(-1);
}

const namesIn = (text) => new Set(text.match(/KESTREL-\d+/g));

test("of twelve vehicles the worst comes first, though it came last, and none is dropped", async () => {
  await beginWith(12);
  await room.warn({ otherId: 7, tca: T(4000), missM: 400 });
  for (let number = 2; number < 12; number++) await alert(number, "warning");
  await alert(12, "critical", "In safe mode");

  const [status, handover, home] = [await answer("status"), await answer("handover"), await room.home()];
  for (const text of [words(status), words(handover), home, await room.home(SCIENTIST)]) {
    expect([...namesIn(text)][0]).toBe("KESTREL-12");
    expect(namesIn(text).size).toBe(12);
  }
  expect(status.text).toMatch(/Vehicles\n🔴 KESTREL-12:.*\n🟠 KESTREL-2:(.*\n){10}🟡 KESTREL-1:/);
  expect(namesIn(home.split("Other open incidents")[0]).size).toBe(11);
  expect((await answer("incidents kestrel-11")).text).toMatch(/1 open.*KESTREL-11-0001 Trouble/s);
});

test("a hundred vehicles, all in trouble at once, are each named within Slack's limits", async () => {
  await beginWith(1);
  await alert(1, "warning");
  await room.warn({ otherId: 7, tca: T(4000), missM: 400 });
  const one = await loadOverview(room.sandbox.services);
  const names = Array.from({ length: 100 }, (_, index) => `KESTREL-${index + 1}`);
  const copy = (incident, vehicle, number) => ({ ...incident, vehicle, id: `${vehicle}-000${number}` });
  const [fault] = one.contexts;
  const overview = {
    ...one,
    fleet: {
      ...one.fleet,
      notes: names.map((vehicle) => ({ vehicle, from: T(0), to: T(99), text: "No burns. ".repeat(200) })),
    },
    contexts: names.flatMap((name) =>
      [1, 2].map((n) => ({ ...fault, incident: copy(fault.incident, name, n) })),
    ),
    watched: names.map((name) => copy(one.watched[0], name, 3)),
    vehicles: names.map((name) => ({ name, leftMps: 131, link: {} })),
  };
  const url = "https://flight-operations.slack.com/archives/C012AB3CD45/p1799722920000001";
  const urls = new Map(overview.contexts.map(({ incident }) => [incident.id, url]));
  const sequence = { proposal: { action: "leave_safe_mode" }, authorisedAt: T(0), commands: [] };
  const alone = { since: T(0), actions: overview.contexts.map(({ incident }) => ({ incident, sequence })) };
  const spent = { messages: 1234, reds: 12, manoeuvres: 12, avoidanceMps: 1, plannedMps: 12, byHandMps: 1 };
  const totals = names.map((vehicle) => ({ vehicle, ...spent }));

  for (const { blocks } of [
    statusMessage(overview, urls),
    incidentsMessage(overview, urls),
    handoverMessage(overview, alone, urls),
    privateReportMessage({ from: T(0), to: T(1), rows: [], ruleDraftingUsd: 0, vehicles: totals }),
  ]) {
    const json = JSON.stringify(messageBlocks.parse(blocks));
    expect(namesIn(json).size).toBe(100);
    expect(json.length, json.slice(0, 150)).toBeLessThan(11_000);
  }
  const home = homeView({ overview, user: ONCALL, rules: [], recent: overview.contexts.slice(0, 15), urls });
  const [needed] = JSON.stringify(homeSchema.parse(home)).split("Other open incidents");
  expect(new Set(needed.match(/KESTREL-\d+-000\d/g)).size).toBe(200);
});

test("“Needs you now” has a card that asks for a go before anybody is paged, for every approver who can still give it", async () => {
  await room.begin({
    edit: (_, vehicle) => Object.assign(vehicle.actions.collision_avoidance_burn, { approvers: 2 }),
  });
  const id = await room.warn({ tca: T(4000) });
  const needs = async (user) => (await room.home(user)).split(/open incidents/i)[0].includes(id);
  expect((await room.incident(id)).events.flatMap(({ page = [] }) => page)).toEqual([]);
  expect([await needs(ONCALL), await needs(BACKUP), await needs(SCIENTIST)]).toEqual([true, true, false]);
  await room.tap("approve");
  expect([await needs(ONCALL), await needs(BACKUP)]).toEqual([false, true]);
  await room.tap("approve", { as: BACKUP });
  expect(await needs(BACKUP)).toBe(false);
});

test("“Needs you now” keeps a fault that nobody took over, after its pages have ended", async () => {
  await beginWith(1);
  await alert(1, "critical");
  await room.at(120);
  expect(await room.home()).toMatch(/Needs you now.*KESTREL-1-0001.*Other open incidents/);
});

test("“Needs you now” has a step that waits for a person", async () => {
  await room.begin({ linking: () => undefined });
  await room.warn();
  await room.tap("approve");
  expect(await room.home()).toMatch(/Needs you now.{0,80}Nothing/);
  await room.at(39);
  expect(buttonsOf(room.card())).toContain("claim");
  expect(await room.home(BACKUP)).toMatch(/Needs you now.*-0001.*send by.*Other open incidents/);
});

test("the handover tells what Gonogo did alone, though its incident has closed, and not what a person approved", async () => {
  await room.begin({
    edit: (fleet) => {
      fleet.rota.dated = [{ person: ONCALL, from: T(130), to: T(3000) }];
    },
  });
  const id = await room.warn();
  expect(await room.slash("handover")).toMatch(
    /did alone.*0\.16 m\/s burn, authorised 03:02 UTC; under way/s,
  );
  await room.at(131);
  const approved = await room.warn({ messageId: "next", otherId: 7, tca: T(1000), createdAt: T(131) });
  await room.tap("approve", { on: room.cards().at(-1) });
  const [open, alone] = (await room.slash("handover")).split("What Gonogo did alone");
  expect([open, alone].map((text) => text.match(/KESTREL-1-\d+/g))).toEqual([[approved], [id]]);
  expect(alone).toContain("authorised 03:02 UTC; done");
  expect(open + alone).not.toContain("<@");
});
