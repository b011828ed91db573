import { expect, test } from "vitest";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

/** The wheel passes the rule's 5,000 rpm at T+10, its runbook's own 5,500 at T+20, and its limit at T+40. */
async function begin(editRunbook = (_runbook) => {}, shift = { from: T(-60), to: T(20_000) }) {
  const scenario = await readScenario("wheel-overspeed");
  const wheelRpm = [
    { atMin: 0, value: 4500 },
    { atMin: 50, value: 7000 },
  ];
  await room.begin({
    name: "wheel-overspeed",
    set: [],
    truth: { channels: { ...scenario.departures.channels, wheelRpm } },
    edit(fleet) {
      fleet.vehicles = fleet.vehicles.filter(({ name }) => name === "EP-1");
      fleet.rota = { weekly: [], dated: [{ person: ONCALL, ...shift }] };
      const [vehicle] = fleet.vehicles;
      vehicle.runbooks = vehicle.runbooks.filter(({ name }) => name === "wheel-overspeed");
      editRunbook(vehicle.runbooks[0]);
    },
  });
}

async function write(as = SCIENTIST) {
  await room.slash("rule EP-1", as);
  await room.tap("rule_write", { as, on: room.privateTo(as).at(-1) });
  const condition = { field: "wheelRpm", operator: ">", value: "5000 rpm" };
  const values = {
    name: "Wheel speed",
    ...condition,
    action: "wheel-overspeed",
    rationale: "Unload it early.",
  };
  await room.sandbox.slack.submit({ userId: as, values });
  await room.sandbox.settle();
}

async function publish() {
  await write();
  for (const step of ["rule_approve", "rule_publish"]) await room.tap(step);
}

const { home } = room;

const decisions = async () =>
  (await room.incident("EP-1-0001")).events
    .filter(({ type }) => type === "Judged")
    .map(({ proposal, verdict }) => `${proposal.action} ${proposal.source} ${verdict.tier}`);

test("a wheel rule goes from the form, by its reviewer's Home, to one run of its runbook", async () => {
  await begin();
  await write(ONCALL);
  expect(words(room.card())).toMatch(
    /run the wheel-overspeed runbook.*Modelled: wheel speed.*Only replayed/s,
  );
  expect(await home(BACKUP)).toMatch(/wait for you.*EP-1-FR1.*Wheel speed: needs a review/);
  expect((await home(ONCALL)) + (await home(SCIENTIST))).not.toContain("EP-1-FR1");
  await room.tap("rule_approve", { as: BACKUP });
  expect(await home(ONCALL)).toContain("approved, to be published");
  await room.tap("rule_publish");
  expect(await home(BACKUP)).not.toContain("EP-1-FR1");

  await room.at(13);
  expect(words(room.card(1))).toMatch(/Flight rule “Wheel speed” v1 fired.*MTQ_DESAT/s);
  // The runbook's own condition and a monitor's alert now see the same excursion.
  await room.at(24);
  await room.http("POST", "/v1/alerts", {
    id: "a",
    vehicle: "EP-1",
    fault: "WheelOverspeed",
    summary: "Fast",
  });
  expect(room.sent()).toEqual([]);
  await room.tap("approve", { on: room.card(1) });
  await room.at(60);
  expect(room.sent()).toEqual(["desaturate"]);
  expect(room.cards()).toHaveLength(2);
  expect(new Set(await decisions())).toEqual(new Set(["wheel-overspeed rule gated"]));
  expect(room.said(1)).toContain("Closed: telemetry shows that it is over");
});

test("a rule never starts a runbook alone, and does not take away the runbook's own standing authority", async () => {
  await begin((runbook) => (runbook.standing = true), { from: T(5000), to: T(6000) });
  await publish();
  await room.at(19);
  expect([new Set(await decisions()), room.sent()]).toEqual([new Set(["wheel-overspeed rule gated"]), []]);
  await room.at(35);
  expect((await decisions()).at(-1)).toBe("wheel-overspeed runbook auto");
  expect(room.sent()).toEqual(["desaturate"]);
});

test("a runbook that only a rule opens is offered again at the limit, and outlasts the rule's retirement", async () => {
  await begin((runbook) => (runbook.when = {}));
  await publish();
  await room.at(13);
  await room.http("POST", "/v1/incidents/EP-1-0001/abort", { reason: "Not yet." });
  expect(buttonsOf(room.card(1))).not.toContain("approve");
  await room.at(44);
  expect(room.said(1)).toContain("The reading has passed its limit");
  expect(buttonsOf(room.card(1))).toContain("approve");

  await room.tap("rule_retire");
  await room.at(50);
  expect(room.said(1)).toMatch(/was retired while it was firing.*until an approver resolves it/);
  expect(room.said(1)).not.toContain("Closed");
  expect(buttonsOf(room.card(1))).not.toContain("approve");
  await room.slash("resolve EP-1-0001 The wheel is fine.");
  expect(words(room.card(1))).toContain("closed");
});
