import { describe, expect, test } from "vitest";
import { BACKUP, buttonsOf, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();

async function approved(options) {
  await room.begin(options);
  const id = await room.warn();
  await room.tap("approve");
  return id;
}

describe("the manual link", () => {
  const linking = () => undefined;
  const step = (as = ONCALL) => room.privateTo(as).at(-1);

  test("one approver is shown each exact command, and confirms each stage", async () => {
    await approved({ linking });
    await room.at(39);
    const on = room.card();
    await room.tap("claim");
    await room.tap("claim", { as: BACKUP, on });
    expect(words(step())).toMatch(/Do not send after 03:43:59 UTC.*CATBED_HEATER_ON/s);
    expect(step(BACKUP).text).toBe("Do not send this step. It has been taken by <@U0ONCALL>.");
    await room.tap("sent", { on: step() });
    await room.at(71);
    expect(room.said()).toContain("Check telemetry and confirm it");
    await room.tap("worked");
    await room.tap("claim");
    expect(words(step())).toMatch(/BURN_LOAD\\n {2}START=2027-01-12T04:15:00.000Z\\n {2}SECONDS=\d/);
    await room.tap("sent", { on: step() });
    await room.at(77);
    await room.tap("flown");
    expect((await room.fill("160")).errors.answer).toContain("m/s");
    await room.fill("0,08");
    expect(room.said()).toMatch(/Burn flown: 0\.08 m\/s.*Miss distance checked \(predicted\): miss \d+ m/s);
    const everyoneSees = room.sandbox.slack.messages().filter(({ onlyFor }) => !onlyFor);
    expect(JSON.stringify(everyoneSees)).not.toMatch(/CATBED|BURN_LOAD/);
    expect(room.sent()).toEqual([]);
  });

  test("a page links to its card, and a tap on it is answered in both places and takes its button away", async () => {
    await approved({ linking });
    await room.at(39);
    const page = room.thread().at(-1);
    expect(words(page)).toContain(`/p${room.card().ts.replace(".", "")}","text":"Go to the card"`);
    expect(buttonsOf(page)).toEqual(["claim"]);
    await room.tap("claim", { on: page });
    expect(buttonsOf(room.thread().find(({ ts }) => ts === page.ts))).toEqual([]);
    expect(room.privateTo(ONCALL).map(({ threadTs }) => threadTs)).toEqual([room.card().ts, undefined]);
    await room.tap("sent", { on: step() });
    expect(step().text).toBe("Recorded.");
  });

  test("it is never auto, whatever the grant", async () => {
    await room.begin({ linking, edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) }) });
    await room.warn();
    expect(words(room.card())).toContain("a person sends the commands on this link");
  });

  test("a step that nobody takes is never sent, and the next burn is offered", async () => {
    await approved({ linking });
    await room.at(45);
    expect(room.said()).toMatch(
      /nobody has taken preheat.*Stopped: the preheat is held.*Nothing was sent.*Proposed/s,
    );
  });

  test("a step taken and never confirmed is unknown, and stays armed until its undo is confirmed", async () => {
    const id = await approved({ linking });
    await room.at(39);
    await room.tap("claim");
    await room.at(200);
    expect(room.said()).toContain("It is not known whether preheat was sent");
    expect((await room.incident(id)).status).toBe("still_armed");
    await room.tap("claim");
    expect(words(step())).toContain("CATBED_HEATER_OFF");
    await room.tap("sent", { on: step() });
    await room.tap("worked");
    expect((await room.incident(id)).status).toBe("closed");
  });

  test("an abort tells whoever holds a step not to send it", async () => {
    await approved({ linking });
    await room.at(39);
    await room.tap("claim");
    await room.tap("abort", { as: BACKUP });
    expect(room.said()).toMatch(/<@U0ONCALL> KESTREL-1: Aborted.*Do not send preheat/);
    await room.tap("not_sent", { on: step() });
    expect(room.card().text).toContain("aborted");
  });
});

describe("an automatic link that fails", () => {
  const losing = (link) => ({
    ...link,
    send: (...args) => link.send(...args).then(() => Promise.reject(new Error("timed out"))),
  });

  test("a command whose answer is lost is looked up, not sent again", async () => {
    await approved({ linking: losing });
    await room.at(80);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    expect(room.said()).toContain("Miss distance checked");
    expect(room.errors.splice(0)).toHaveLength(2);
  });

  test("a command that the ground system refuses stops the sequence and pages", async () => {
    await approved({
      linking: (link) => ({ ...link, send: async () => ({ status: "not_sent", reason: "queue disabled" }) }),
    });
    await room.at(40);
    expect(room.said()).toMatch(/not sent \(queue disabled\).*<@U0ONCALL> KESTREL-1: Stopped/s);
  });

  test("telemetry from before a command completes nothing", async () => {
    const frozen = {
      generatedAt: T(0),
      values: { bedTempC: 400, heaterOn: 0, burnLoaded: 0, lastBurnAt: 0, lastBurnMps: 0 },
    };
    await approved({ linking: (link) => ({ ...link, latest: async () => frozen }) });
    await room.at(90);
    expect(room.sent()).toEqual(["preheat", "heater_off"]);
    expect(room.card().text).toContain("still armed");
  });
});

describe("ground stations", () => {
  const edit = (_, vehicle) =>
    Object.assign(vehicle, {
      stations: [{ name: "Polar", latitudeDeg: 78.2, longitudeDeg: 15.4, altitudeM: 0, minElevationDeg: 5 }],
    });

  async function plannedOverPasses(truth) {
    await room.begin({ edit, truth });
    const id = await room.warn({ tca: T(900) });
    const { plan } = (await room.incident(id)).events.find(({ type }) => type === "Judged").proposal;
    const passes = plan.passes.map(({ from, to }) => ({ from: Date.parse(from), to: Date.parse(to) }));
    const usable = passes.filter(({ from }) => from <= Date.parse(plan.decideBy));
    return { id, plan, passes, usable, minute: (at) => (at - T(0)) / 60_000 };
  }

  test("the decision is due at the last usable pass, and both steps are loaded in one", async () => {
    const { plan, usable } = await plannedOverPasses();
    expect([plan.commitAt, plan.decideBy].map(Date.parse)).toEqual(usable.slice(-2).map(({ from }) => from));
    expect(room.thread().map(words).join()).toContain("Onboard inhibit:");
    await room.tap("approve");
    await room.at(1100);
    expect(room.sandbox.uplinked.map(({ step, sentAt }) => [step, sentAt])).toEqual([
      ["preheat", usable.at(-2).from],
      ["burn", usable.at(-2).from],
    ]);
    expect(room.said()).toMatch(/Loaded on board.*Burn flown.*Miss distance checked/s);
    expect(room.said()).not.toContain("overdue");
  });

  test("Abort is offered only while a pass can carry it, and its undo waits for that pass", async () => {
    const { usable, minute } = await plannedOverPasses();
    await room.tap("approve");
    await room.at(minute(usable.at(-2).to) + 1);
    await room.tap("abort");
    expect(room.sent()).toEqual(["preheat", "burn"]);
    await room.at(1100);
    expect(room.sandbox.uplinked.slice(2).map(({ step, sentAt }) => [step, sentAt])).toEqual([
      ["cancel_burn", usable.at(-1).from],
      ["heater_off", usable.at(-1).from],
    ]);
    expect(room.said()).not.toContain("Burn flown");

    await plannedOverPasses();
    await room.tap("approve");
    await room.at(minute(usable.at(-1).to));
    expect(buttonsOf(room.card())).not.toContain("abort");
  });

  test("an approval survives a missed pass, which pages because the next is the last", async () => {
    const { usable, minute } = await plannedOverPasses();
    await plannedOverPasses({
      missedPasses: [{ fromMin: minute(usable.at(-2).from), toMin: minute(usable.at(-2).to) }],
    });
    await room.tap("approve");
    await room.at(minute(usable.at(-2).to));
    expect(room.said()).toMatch(/<@U0ONCALL> KESTREL-1: Pass missed.*no contact.*last pass/);
    await room.at(1100);
    expect(room.sandbox.uplinked.map(({ sentAt }) => sentAt)).toEqual(Array(2).fill(usable.at(-1).from));
  });
});

test("stale telemetry that has paged somebody closes once the vehicle is on the manual link", async () => {
  await room.begin({ watched: true, linking: (link) => ({ ...link, history: async () => [] }) });
  await room.at(370);
  expect(room.said()).toContain(`<@${ONCALL}>`);
  await room.restart({ linking: () => undefined });
  expect(room.said()).toContain(
    "Closed: Gonogo no longer gets this vehicle's telemetry. That is not a recovery.",
  );
});
