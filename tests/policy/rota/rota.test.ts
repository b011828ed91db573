import { describe, expect, it } from "vitest";
import { HOUR, iso, type Span } from "../../../physics/time.ts";
import {
  availabilityDuring,
  gapsDuring,
  nextAtWork,
  onCallNow,
  withTakeovers,
} from "../../../policy/rota/cover.ts";
import { rotaSchema, shiftsDuring } from "../../../policy/rota/rota.ts";
import {
  BACKUP,
  EVERYONE,
  fleetWith,
  ONCALL,
  SCIENTIST,
  shifts,
  span,
  T,
  THIRD,
} from "../incident/givens.ts";

const schema = rotaSchema(fleetWith().people);
const DAILY = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const rotaOf = (timeZone: string, ...entries: object[]) =>
  schema.parse({ timeZone, shifts: entries.map((entry) => ({ person: ONCALL, ...entry })) });
const between = (from: string, to: string): Span => ({ from: Date.parse(from), to: Date.parse(to) });
const times = (spans: Span[]) =>
  spans.map(({ from, to }) => `${iso(from).slice(5, 16)} ${(to - from) / HOUR} h`);

describe("a rota", () => {
  it("takes people by name or ID, and reads dates in its time zone", () => {
    const entry = {
      person: "backup ENGINEER",
      backup: THIRD,
      from: "2027-01-12 09:00",
      to: "2027-01-12 17:00",
    };
    expect(rotaOf("Asia/Tokyo", entry).dated).toEqual([
      { person: BACKUP, backup: THIRD, ...span(-180, 300) },
    ]);
  });

  it.each([
    [{ person: SCIENTIST, days: DAILY, from: "09:00", to: "17:00" }, "is not an approver"],
    [{ days: DAILY, from: "9am", to: "17:00" }, "a time of day"],
    [{ from: "09:00", to: "17:00" }, "without days"],
    [{ from: "2027-01-12 17:00", to: "2027-01-12 09:00" }, "ends before it starts"],
  ])("refuses %j", (entry, cause) => {
    expect(() => rotaOf("UTC", entry)).toThrow(cause);
  });

  it("runs a night shift into the next day", () => {
    const rota = rotaOf("UTC", { days: ["mon"], from: "22:00", to: "6:00" });
    expect(shiftsDuring(rota, span(0, 1))).toMatchObject([span(-300, 180)]);
  });

  it("lays a dated shift over a weekly one", () => {
    const swap = { person: BACKUP, from: "2027-01-12 04:00", to: "2027-01-12 05:00" };
    const rota = rotaOf("UTC", swap, { days: ["tue"], from: "00:00", to: "24:00" });
    expect(shiftsDuring(rota, span(0, 200))).toMatchObject([
      { person: ONCALL, ...span(-180, 60) },
      { person: BACKUP, ...span(60, 120) },
      { person: ONCALL, ...span(120, 1260) },
    ]);
  });

  it("has gaps where nobody is on call", () => {
    const rota = rotaOf("UTC", { days: DAILY, from: "09:00", to: "17:00" });
    expect(gapsDuring(rota, span(0, 1440))).toEqual([span(0, 360), span(840, 1440)]);
    expect(gapsDuring(rota, span(400, 500))).toEqual([]);
  });
});

describe("when the clocks change", () => {
  // In 2027 Berlin goes forward on 28 March at 01:00 UTC, and back on 31 October at 01:00 UTC.
  const berlin = (from: string, to: string) => rotaOf("Europe/Berlin", { days: DAILY, from, to });

  it("a shift keeps to the wall clock", () => {
    const nights = berlin("22:00", "06:00");
    expect(times(shiftsDuring(nights, between("2027-03-27T12:00Z", "2027-03-29T12:00Z")))).toEqual([
      "03-27T21:00 7 h",
      "03-28T20:00 8 h",
    ]);
    expect(times(shiftsDuring(nights, between("2027-10-30T12:00Z", "2027-10-31T12:00Z")))).toEqual([
      "10-30T20:00 9 h",
    ]);
  });

  it("a shift inside the skipped hour does not take place", () => {
    expect(shiftsDuring(berlin("02:00", "03:00"), between("2027-03-27T12:00Z", "2027-03-28T12:00Z"))).toEqual(
      [],
    );
  });

  it("a shift of 25 hours is in force to its end", () => {
    const lastMinutes = between("2027-10-31T22:15Z", "2027-10-31T22:16Z");
    expect(times(shiftsDuring(berlin("23:30", "23:30"), lastMinutes))).toEqual(["10-30T21:30 25 h"]);
  });

  it.each([
    ["America/Santiago", "2027-09-01T00:00Z", "2027-09-09T04:30Z"],
    ["America/Santiago", "2027-04-01T00:00Z", "2027-04-09T00:00Z"],
    ["Australia/Lord_Howe", "2027-10-01T00:00Z", "2027-10-09T00:00Z"],
  ])("whole days in %s leave no gap from %s", (zone, from, to) => {
    expect(gapsDuring(rotaOf(zone, { days: DAILY, from: "00:00", to: "24:00" }), between(from, to))).toEqual(
      [],
    );
  });
});

describe("cover", () => {
  const fleet = fleetWith(shifts({ person: BACKUP, ...span(20, 30) }));
  const rotaless = { ...fleet, rota: undefined };

  it("can answer five minutes after a page or the start of a shift", () => {
    expect(availabilityDuring(fleet, span(0, 25))).toEqual({ kind: "possible", at: T(25) });
    expect(availabilityDuring(fleet, span(0, 24))).toEqual({ kind: "nobody", nextShiftAt: T(20) });
  });

  it("is unknown without a rota, past its end, and beyond 14 days", () => {
    const answers = [
      availabilityDuring(rotaless, span(0, 60)),
      availabilityDuring(fleet, span(30, 60)),
      availabilityDuring(fleet, span(0, 15 * 1440)),
    ];
    expect(answers).toEqual(Array(3).fill({ kind: "unknown" }));
  });

  it("falls to every approver in a gap", () => {
    expect([19, 20, 30].map((at) => onCallNow(fleet, T(at)))).toEqual([EVERYONE, [BACKUP], EVERYONE]);
  });

  it("knows when somebody is next at work, across a weekend", () => {
    expect(nextAtWork(fleet, [ONCALL], T(400))).toBe(T(400));
    expect(iso(nextAtWork(fleet, [ONCALL], Date.parse("2027-01-15T17:00Z")))).toBe(
      "2027-01-18T09:00:00.000Z",
    );
  });

  it("goes to whoever takes over, if they are an approver", () => {
    const rota = withTakeovers(fleet, [
      { person: THIRD, ...span(22, 24) },
      { person: SCIENTIST, ...span(0, 60) },
    ]);
    expect([21, 23, 25].flatMap((at) => onCallNow({ ...fleet, rota }, T(at)))).toEqual([
      BACKUP,
      THIRD,
      BACKUP,
    ]);
  });

  it("does not read a takeover as a rota that leaves the other hours empty", () => {
    const once = { ...fleet, rota: withTakeovers(rotaless, [{ person: THIRD, ...span(100, 200) }]) };
    expect(availabilityDuring(once, span(0, 60))).toEqual({ kind: "unknown" });
    expect(gapsDuring(withTakeovers(once, []), span(0, 600))).toEqual([]);
  });
});
