import { expect, it } from "vitest";
import { burnEnd } from "../../physics/avoidance/burn.ts";
import { iso, MINUTE } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import { BURN, DRAG } from "../../policy/fleet/actions.ts";
import { kestrel } from "../physics/avoidance/burn-cases.ts";
import { secondOpinion } from "../physics/probability/second-opinion.ts";
import { buttonsOf, controlRoom, ONCALL, T, words } from "./control-room.ts";

const room = controlRoom();
const TCA = T(900);
const minuteOf = (at) => (at - T(0)) / MINUTE;
const eventsOf = async (id, type) =>
  (await room.sandbox.services.logs.eventsOf(id)).filter((event) => event.type === type);
const spentMps = async (id) => (await room.sandbox.services.logs.find(id)).state.ledger.spentMps;

/** KESTREL-1 with a failed thruster, and an attitude of ten times the drag. */
async function warn({ shown = true, truth = undefined, cdm = {}, canTurn = true } = {}) {
  const doneWhen = (equals, says) => (shown ? { field: "highDrag", equals, says } : undefined);
  await room.begin({
    truth,
    edit(fleet, vehicle) {
      fleet.sky.catalogs = [];
      vehicle.propulsion.status = "failed";
      vehicle.actions[BURN].standing = undefined;
      if (!canTurn) return;
      vehicle.drag = { nominalM2: 0.1, highM2: 1, densityErrorPct: 30 };
      const steps = {
        high: { command: "BROADSIDE", arguments: { AT: "{startAt}" }, doneWhen: doneWhen("1", "broadside") },
        nominal: { command: "EDGE_ON", arguments: { AT: "{endAt}" }, doneWhen: doneWhen("0", "edge on") },
      };
      vehicle.actions[DRAG] = { approvers: 1, steps };
    },
  });
  const id = await room.warn({ tca: TCA, sedrWPerKg: 0.002, ...cdm });
  const { proposal } = (await eventsOf(id, "Judged")).at(-1);
  return { id, proposal, spell: proposal.option?.burns[0] };
}

it.each([true, false])("flies a spell for no delta-v, with a reading for the attitude: %s", async (shown) => {
  const { id, proposal, spell } = await warn({ shown });
  expect(proposal.plan.steps.map((step) => [step.command, step.arguments.AT])).toEqual([
    ["BROADSIDE", iso(spell.startAt)],
    ["EDGE_ON", iso(burnEnd(spell))],
  ]);
  expect(words(room.card())).toMatch(/Fly high drag for .*No delta-v/);
  await room.tap("approve");

  await room.at(minuteOf(burnEnd(spell)) - 10);
  expect(room.sent()).toEqual(["high", "nominal"]);
  expect(await eventsOf(id, "BurnFlown")).toEqual([]);
  expect(buttonsOf(room.card())).toContain("abort");

  await room.at(minuteOf(burnEnd(spell)) + 15);
  expect(await eventsOf(id, "BurnFlown")).toMatchObject([{ burn: spell, unseen: !shown }]);
  expect(await spentMps(id)).toBe(0);
  expect(room.card().text).toContain("drag spell flown, miss distance checked");
  expect(secondOpinion(kestrel({ tca: TCA }), [spell]).pc2d).toBeLessThan(3.2e-6);
});

it("turns back on an abort, and predicts from the part that flew", async () => {
  const { id, spell } = await warn();
  await room.tap("approve");
  await room.at(minuteOf(spell.startAt) + 20);
  await room.tap("abort");
  await room.at(minuteOf(spell.startAt) + 45);

  const undo = room.sandbox.uplinked.at(-1);
  expect(undo.step).toBe("end_drag");
  expect(undo.executeAt).toBeGreaterThan(undo.arrivesAt);
  const [{ burn }] = await eventsOf(id, "BurnFlown");
  expect(burnEnd(burn)).toBe(undo.executeAt);
  expect(burn.deltaVMps.t / burn.durationS).toBeCloseTo(spell.deltaVMps.t / spell.durationS, 12);
  const [{ outcome }] = await eventsOf(id, "MissPredicted");
  expect(outcome.missM).toBeCloseTo(secondOpinion(kestrel({ tca: TCA }), [burn]).missM, -1);
});

it("counts no spell if the vehicle did not turn, and plans none across the end left on board", async () => {
  const { id, spell } = await warn({ truth: { failing: ["BROADSIDE"] } });
  await room.tap("approve");
  await room.at(minuteOf(spell.startAt) + 30);
  expect(room.said()).toContain("did not work");
  expect(await eventsOf(id, "BurnFlown")).toEqual([]);
  expect(words(room.card())).toContain(`A command on board ends any spell at ${formatUtc(burnEnd(spell))}`);
});

it("lets the approval lapse when a newer message measures too little drag for the spell", async () => {
  const { id } = await warn();
  await room.tap("approve");
  await room.warn({ tca: TCA, sedrWPerKg: 0.0008, messageId: "THINNER", createdAt: T(3) });
  expect(await eventsOf(id, "Stopped")).toMatchObject([{ cause: "lapsed" }]);
});

it("says when the time is too short, and offers a vehicle that cannot move no “we move”", async () => {
  const { id } = await warn({ cdm: { tca: T(200), manoeuvrable: true } });
  expect(words(room.card())).toMatch(/no drag spell is possible.*the time is too short/s);
  expect(buttonsOf(room.card())).toContain("they_move");
  expect(buttonsOf(room.card())).not.toContain("we_move");
  expect(await eventsOf(id, "Authorised")).toEqual([]);

  const yellow = await warn({ canTurn: false, cdm: { missM: 400, manoeuvrable: true } });
  await room.slash(`card ${yellow.id}`);
  expect(buttonsOf(room.card())).toContain("they_move");
  expect(buttonsOf(room.card())).not.toContain("we_move");
});

it("checks what is left of a spell against a message that comes during it, and predicts from that one", async () => {
  const { id, spell } = await warn();
  await room.tap("approve");
  const createdAt = spell.startAt + 60 * MINUTE;
  await room.at(minuteOf(createdAt));
  await room.warn({ tca: TCA, messageId: "SAME", createdAt, lastObservedFrom: T(0) });
  expect(await eventsOf(id, "Stopped")).toEqual([]);
  expect((await eventsOf(id, "Planned")).at(-1).page).toBeUndefined();

  // Tracking late in the spell shows that it has done nothing, and little of it is left.
  const trackedAt = burnEnd(spell) - 25 * MINUTE;
  await room.at(minuteOf(trackedAt) + 5);
  await room.warn({
    tca: TCA,
    messageId: "LATE",
    createdAt: trackedAt + MINUTE,
    lastObservedFrom: trackedAt,
  });
  expect((await eventsOf(id, "Planned")).at(-1)).toMatchObject({
    planning: { rest: { fallsShort: true } },
    page: [ONCALL],
  });
  expect(room.said()).toContain("The rest of the spell leaves");
  await room.at(minuteOf(burnEnd(spell)) + 15);
  const share = (25 * 60) / spell.durationS;
  const left = {
    startAt: trackedAt,
    durationS: 25 * 60,
    deltaVMps: { r: 0, t: spell.deltaVMps.t * share, n: 0 },
  };
  const [{ outcome }] = await eventsOf(id, "MissPredicted");
  expect(outcome.missM).toBeCloseTo(secondOpinion(kestrel({ tca: TCA }), [left]).missM, -1);
});
