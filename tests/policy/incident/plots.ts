import fc from "fast-check";
import { BACKUP, ONCALL, SCIENTIST, THIRD } from "./givens.ts";

// Random fleets, and random things to happen to them. The weights keep most stories going as far as a command.

const weighted = <const Value>(...choices: [number, Value][]) =>
  fc.oneof(...choices.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));

const oneIn = (count: number) => weighted([count - 1, false], [1, true]);
const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));

const shift = fc.record({
  person: fc.constantFrom(ONCALL, BACKUP, THIRD),
  from: between(-100, 600),
  minutes: between(10, 400),
});

const setting = fc.record({
  granted: weighted([1, false], [2, true]),
  approvers: weighted([5, 1], [1, 2]),
  rota: weighted([3, "nobody"], [2, "always"], [3, "shifts"], [1, "weekly"], [1, "none"]),
  shifts: fc.array(shift, { minLength: 1, maxLength: 4 }),
  manualLink: oneIn(3),
  stations: fc.option(fc.record({ first: between(2, 90), everyMin: fc.constantFrom(95, 95, 285) }), {
    freq: 2,
    nil: undefined,
  }),
  heater: weighted([1, false], [3, true]),
  coldBed: oneIn(8),
  budgetMps: weighted([1, 0.3], [6, 131]),
  blackoutAt: fc.option(between(0, 3000), { nil: undefined }),
  scheduledBurn: fc.option(fc.record({ at: between(-60, 400), deltaVMps: fc.constantFrom(0.01, 1.1) }), {
    freq: 2,
    nil: undefined,
  }),
  leadMin: between(90, 420),
  burnsPerManoeuvre: weighted([4, 1], [1, 2], [2, 3]),
});

const person = weighted([5, ONCALL], [4, BACKUP], [1, SCIENTIST]);

const happening = <const Kind extends string, Fields>(
  weight: number,
  kind: Kind,
  fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
) => ({
  weight,
  arbitrary: fc.record(fields).map((given) => ({ kind, ...(given as Fields) })),
});

const message = {
  object: weighted([3, 0], [1, 1]),
  level: weighted([8, "red"], [1, "yellow"], [1, "green"], [1, "unknown"]),
  growth: weighted([4, 1], [1, 20]),
  originator: weighted([3, "CSPOC"], [1, "EUSST"]),
  trajectory: weighted([5, "catalogue"], [3, "ephemeris"], [1, "what-if"]),
  ageMin: weighted([5, 0], [2, 200], [1, -500]),
  trackedAgoMin: weighted([2, 5], [1, 600], [1, undefined]),
  source: weighted([8, "trusted"], [1, "upload"], [1, "elements"]),
  slipMin: weighted([6, 0], [1, 12]),
  spoils: oneIn(4),
};

const happenings = fc.oneof(
  happening(5, "message", message),
  happening(8, "approve", { by: person, stale: oneIn(8) }),
  happening(2, "stop", { by: person }),
  happening(2, "stopOnceSent", { steps: between(1, 2) }),
  happening(1, "choose", { by: person, option: fc.constantFrom("planned", "min_dv", "latest") }),
  happening(1, "setAside", { by: person }),
  happening(1, "acknowledge", { by: person }),
  happening(2, "examine", {
    load: fc.boolean(),
    leak: fc.constantFrom("none", "slow", "urgent"),
    blind: oneIn(5),
  }),
  happening(2, "alert", {
    fault: fc.constantFrom("wheel", "safe mode"),
    severity: fc.constantFrom("info", "warning", "critical", undefined),
    resolved: oneIn(4),
  }),
  happening(1, "clockStep", { minutes: fc.constantFrom(20, 120, 600, -60) }),
  happening(1, "downtime", { minutes: fc.constantFrom(7, 50, 200) }),
  happening(2, "trouble", { with: fc.constantFrom("refused", "lost", "timed_out", "asleep", "planner") }),
  happening(1, "rarely", { what: fc.constantFrom("outsideBurn", "newFleet") }),
);

const beat = fc.record({
  afterMin: weighted([3, 0], [3, 2], [3, 11], [3, 37], [1, 95]),
  pick: fc.nat(5),
  happening: happenings,
});

export const plots = fc.noBias(
  fc.record({ setting, beats: fc.array(beat, { minLength: 3, maxLength: 16, size: "max" }) }),
);

/** For each beat, a new name or catalogue id that the vehicle gets just before it, or none. */
export const renames = fc.array(
  weighted(
    [4, {}],
    [1, { name: "Kestrel-1" }],
    [1, { name: "OSPREY" }],
    [1, { name: "KESTREL-1" }],
    [1, { catalogId: 61234 }],
  ),
  { minLength: 16, maxLength: 16 },
);

export type Plot = typeof plots extends fc.Arbitrary<infer Value> ? Value : never;
export type Happening = Plot["beats"][number]["happening"];
