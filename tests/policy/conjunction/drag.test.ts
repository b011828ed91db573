import { expect, test } from "vitest";
import { listLeftoverEnds } from "../../../policy/conjunction/approach.ts";
import { DRAG } from "../../../policy/fleet/actions.ts";
import { type Edit, minute, option, T } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";

const dragOnly: Edit = (_, vehicle) => {
  vehicle.drag = { nominalM2: 0.1, highM2: 1, densityErrorPct: 30 };
  const steps = {
    high: { command: "BROADSIDE", arguments: { AT: "{startAt}" } },
    nominal: { command: "EDGE_ON", arguments: { AT: "{endAt}" } },
  };
  vehicle.actions[DRAG] = { approvers: 1, steps };
};

const spell = (from: number, to: number) =>
  option("drag", T(from), 0, {
    burns: [
      { startAt: T(from), durationS: (to - from) * 60, deltaVMps: { r: 0, t: -0.02, n: 0 }, isDrag: true },
    ],
  });

test("a spell that is called off leaves its end on board, so another approach's spell is planned again", () => {
  const timeline = given(dragOnly).warn({ tca: T(900) });
  const first = timeline.focus;
  const second = timeline.warn({ tca: T(1000) }, "other").plan([spell(200, 500)]).focus;
  timeline
    .on(first)
    .plan([spell(100, 300)])
    .approved();
  timeline.until(96).send("high").send("nominal").stop();
  timeline
    .send("end_drag")
    .until(100.01)
    .on(second)
    .plan([spell(200, 500)]);
  expect(timeline.incident.planningDue).toBe(false);

  expect(timeline.until(101).incident.planningDue).toBe(true);
  expect(listLeftoverEnds(timeline.state.incidents, timeline.now).map(({ from }) => minute(from))).toEqual([
    300,
  ]);
});
