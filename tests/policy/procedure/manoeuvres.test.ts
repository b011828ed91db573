import { describe, expect, test } from "vitest";
import { renderCard } from "../../../handlers/views/card/card.ts";
import { listBurnsToAdd, listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { BURN } from "../../../policy/fleet/actions.ts";
import {
  type Edit,
  minute,
  nobodyThere,
  option,
  passesFrom,
  span,
  T,
  warning,
  withStation,
} from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";

const electric: Edit = (_, vehicle) => {
  vehicle.heater = undefined;
  vehicle.actions[BURN].steps.preheat = undefined;
  Object.assign(vehicle.propulsion, { maxBurnMin: 20, restMin: 1 });
};

const arcs = (...minutes: number[]) =>
  option("planned", T(minutes[0]), 0.05, {
    burns: minutes.map((at) => ({ startAt: T(at), durationS: 1200, deltaVMps: { r: 0, t: 0.05, n: 0 } })),
  });

const flew = (minute: number, burnLoaded = 0, lastBurnMps = 0.05) => ({
  burnLoaded,
  lastBurnAt: T(minute),
  lastBurnMps,
});

/** Three burns of 20 min, from T+200, T+295 and T+390. */
const proposed = (edits: Edit[] = [], passes = undefined) =>
  given(electric, ...edits)
    .warn({ tca: T(900) })
    .plan([arcs(200, 295, 390)], { passes });

const charged = (timeline) =>
  timeline.state.ledger.burns?.map(({ deltaVMps }) => +deltaVMps.toFixed(4)) ?? [];

describe("on a constant link", () => {
  test("each burn is sent, followed and charged by itself, and the first is no reason to call off the rest", () => {
    const timeline = proposed([
      nobodyThere,
      (_, vehicle) => Object.assign(vehicle.propulsion, { budgetMps: 0.16 }),
      (_, vehicle) => Object.assign(vehicle.actions[BURN].standing, { reserveMps: 0 }),
    ]);
    expect(timeline.verdict.tier).toBe("auto");
    expect(JSON.stringify(renderCard(timeline.context))).toContain("0.15 m/s prograde in 3 burns of 20 min");
    timeline.until(195).send("burn_1");
    expect(timeline.until(221).step("intend", "burn_2")).toBeDefined();
    timeline.see(flew(200, 0, 0.048)).plan([]);
    expect(charged(timeline)).toEqual([0.048]);
    timeline.until(290).send("burn_2").until(316).see(flew(295)).plan([]);
    timeline.until(385).send("burn_3").until(411).see(flew(390));
    expect(timeline.all("Stopped")).toEqual([]);
    expect(timeline.incident.sequence.ended).toBe(true);
    expect(charged(timeline)).toEqual([0.048, 0.05, 0.05]);
    expect(timeline.incident.approach.flown.burns.map(({ startAt }) => startAt)).toEqual([
      T(200),
      T(295),
      T(390),
    ]);
  });

  test("a burn that follows too closely to wait for evidence is loaded ahead", () => {
    const timeline = given(electric)
      .warn({ tca: T(900) })
      .plan([arcs(200, 221)])
      .approved();
    timeline.until(195).send("burn_1").until(216).plan([]).send("burn_2");
    timeline.until(222).see(flew(200, 1));
    expect(timeline.statuses).toEqual({ burn_1: "done", burn_2: "sent" });
  });

  test("once it has begun, a new message is assessed with the burns to come, and the first covers nothing", () => {
    const timeline = proposed().approved().until(100);
    const added = (more = {}) =>
      listBurnsToAdd(
        timeline.state,
        warning("new", timeline.now, { tca: T(800), createdAt: T(90), ...more }),
        false,
      ).map(({ startAt }) => minute(startAt));
    expect(added()).toEqual([]);
    timeline.until(195).send("burn_1").until(221).see(flew(200)).plan([]);
    expect(added()).toEqual([200, 295, 390]);
    expect(added({ tca: T(300) })).toEqual([200, 295]);

    timeline.warn({ tca: T(800), createdAt: T(90), isRedWithBurns: true }, "other");
    timeline.plan([], { withBurns: { missM: 900, pc: 1e-9, pc2d: 1e-9 } });
    expect(timeline.incident.approach.planning).toMatchObject({
      cover: undefined,
      obstacle: expect.stringContaining("KESTREL-1-0001 has still to fly"),
    });
    expect(timeline.until(700).pages).not.toEqual([]);
  });

  test("the card of a top-up says when the thruster has been weak", () => {
    const timeline = proposed().approved().until(195).send("burn_1").until(221);
    timeline.see(flew(200, 0, 0.02)).plan([]);
    timeline
      .until(290)
      .send("burn_2")
      .until(316)
      .see(flew(200, 0, 0.02));
    timeline.send("cancel_burn_2").until(318).see({ burnLoaded: 0 });
    timeline.plan([
      {
        ...arcs(500),
        checked: {
          burns: listEarlierBurns(timeline.context, timeline.incident.approach.warnings[0]).map(
            ({ name }) => name,
          ),
          series: [],
        },
      },
    ]);
    expect(JSON.stringify(renderCard(timeline.context))).toContain("last delivered 40 %");
  });

  test("a blackout refuses the manoeuvre if it meets a burn, and not if it falls in a rest", () => {
    const blackout =
      (from: number, to: number): Edit =>
      (_, vehicle) =>
        vehicle.blackouts.push({ ...span(from, to), reason: "imaging" });
    expect(proposed([blackout(240, 280)]).verdict.tier).toBe("gated");
    expect(proposed([blackout(300, 305)]).verdict.unmet).toContain("R6");
  });
});

describe("across passes", () => {
  const passes = passesFrom(50);
  const loaded = () =>
    proposed([withStation], passes).approved().until(50).send("burn_1").send("burn_2").send("burn_3");

  test("no burn counts as loaded until the count on board is right", () => {
    const timeline = loaded().until(52).see(flew(-900, 2));
    expect(timeline.all("CommandLoaded")).toEqual([]);
    expect(timeline.see(flew(-900, 3)).all("CommandLoaded")).toHaveLength(3);
  });

  test("a burn that telemetry never showed is charged as commanded, and marked so", () => {
    const timeline = loaded()
      .until(336)
      .see(flew(295, 1, 0.04));
    expect(timeline.statuses).toEqual({ burn_1: "done", burn_2: "done", burn_3: "sent" });
    expect(timeline.all("BurnFlown").map(({ unseen }) => unseen)).toEqual([true, undefined]);
    expect(charged(timeline)).toEqual([0.05, 0.04]);
  });

  test("a burn that did not fire stops the manoeuvre, and the flown one is not cancelled", () => {
    const timeline = loaded().until(336).see(flew(200, 1));
    expect(timeline.statuses).toMatchObject({ burn_1: "done", burn_2: "failed" });
    expect(timeline.all("Stopped")[0].undos.map(({ name }) => name)).toEqual([
      "cancel_burn_3",
      "cancel_burn_2",
    ]);
    expect(charged(timeline)).toEqual([0.05]);
  });

  test("a stray burn is charged once, however many commands it fails to fit", () => {
    const timeline = loaded()
      .until(431)
      .see(flew(420, 0, 0.01))
      .see(flew(420, 0, 0.01));
    expect(charged(timeline)).toEqual([0.01]);
  });

  test("a burn waits on the ground until there is room for it on board", () => {
    const roomForTwo: Edit = (_, vehicle) => Object.assign(vehicle.propulsion, { maxLoaded: 2 });
    const timeline = proposed([withStation, roomForTwo], passes)
      .approved()
      .until(50)
      .send("burn_1")
      .send("burn_2");
    expect(timeline.until(146).step("intend", "burn_3")).toBeDefined();
    timeline.until(241).see(flew(200, 1)).plan([]).send("burn_3");
    expect(timeline.all("Stopped")).toEqual([]);
    expect(proposed([withStation, roomForTwo], passes.slice(0, 2)).verdict.tier).toBe("refused");
  });
});
