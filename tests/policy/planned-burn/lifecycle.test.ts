import { describe, expect, test } from "vitest";
import { listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { screeningBasis } from "../../../policy/planned-burn/screening.ts";
import { nobodyThere, ONCALL, option, span, T, warning } from "../incident/givens.ts";
import { Timeline } from "../incident/timeline.ts";

const burn = (atMin, t = 0.1, durationS = 30) => ({
  startAt: T(atMin),
  durationS,
  deltaVMps: { r: 0, t, n: 0 },
});

function screen(log, found = {}) {
  const { request, screeningNumber: number } = log.incident.plannedBurn;
  const screening = {
    burns: request.burns,
    rescreen: { status: "screened", approaches: [] },
    knockOns: [],
    ...found,
  };
  log.tell({ type: "receiveScreening", number, basis: screeningBasis(log.context), screening });
  return log;
}

function ask(log, burns, found = {}, id = "1") {
  log.submit({
    type: "requestBurn",
    vehicle: "KESTREL-1",
    request: { id, name: "Trim", burns, source: "over HTTP" },
  });
  return screen(log, found);
}

const approve = (log) => log.tell({ type: "approve", by: ONCALL, offer: log.incident.offer.number });
const refusals = (log) =>
  log.incident.offer.verdict.checks
    .filter(({ rule, status }) => rule.startsWith("R") && status !== "passed")
    .map(({ rule, status, reason }) => `${rule} ${status}: ${reason}`)
    .join("\n");
const propulsion = (changes) => (_, vehicle) => Object.assign(vehicle.propulsion, changes);
const raising = (pcBefore, pc) => ({
  knockOns: [{ id: "KESTREL-1-0009", pcBefore, outcome: { missM: 90, pc, pc2d: pc } }],
});

describe("the rules", () => {
  test("never let one go by itself, though the same burn would for avoidance", () => {
    const log = ask(new Timeline(nobodyThere), [burn(75, 0.16)]);
    expect([log.incident.offer.verdict.tier, refusals(log)]).toEqual(["gated", ""]);
    expect(new Timeline(nobodyThere).warn().plan().incident.offer.verdict.tier).toBe("auto");
    expect(log.until(40).incident).toMatchObject({
      closedAt: expect.any(Number),
      offer: { status: "expired" },
    });
    expect(log.incident.sequence).toBeUndefined();
  });

  test.each([
    ["over the cap for avoidance", [burn(200, 2, 60)], {}, {}, /^$/],
    ["over the budget", [burn(200, 2, 60)], { budgetMps: 1 }, {}, /R5 failed/],
    ["too short for its size", [burn(200, 2, 30)], {}, {}, /R1 failed: .*needs 60 s of thrust/],
    ["too long", [burn(200, 0.1, 700)], { maxBurnMin: 10 }, {}, /R1 failed: .*longer/],
    ["with no rest", [burn(200), burn(280)], { restMin: 90 }, {}, /R1 failed: .*within 90 min/],
    ["in shadow", [burn(200)], { sunlitOnly: true }, { sunlit: [span(150, 200.2)] }, /R1 failed: .*sunlight/],
    ["in unknown light", [burn(200)], { sunlitOnly: true }, {}, /R1 not_checked/],
    ["too soon to preheat", [burn(20)], {}, {}, /R4 failed/],
    ["that turns an approach red", [burn(200)], {}, raising(1e-9, 2e-4), /R2 failed: .*KESTREL-1-0009/],
    ["that helps a red approach", [burn(200)], {}, raising(9e-4, 2e-4), /^$/],
    ["whose screening failed", [burn(200)], {}, { failed: true }, /R2 failed/],
  ])("on one %s", (_, burns, changes, found, expected) => {
    expect(refusals(ask(new Timeline(propulsion(changes)), burns, found))).toMatch(expected);
  });
});

describe("once approved", () => {
  test("it is in the schedule with its direction, added to a catalogue's message and in doubt for our ephemeris", () => {
    const log = ask(new Timeline(), [burn(300)]);
    const id = log.focus;
    const earlier = (given) =>
      listEarlierBurns(log.on("KESTREL-1-0002").context, warning("9", T(0), { tca: T(600), ...given }));
    log.warn({ tca: T(600) });
    expect(earlier()).toEqual([]);
    expect(approve(screen(log.on(id)))).toBeUndefined();
    expect(earlier()).toMatchObject([{ burn: burn(300), anyDirection: false, isAdded: true }]);
    expect(earlier({ ephemerides: { ours: true } })).toMatchObject([{ anyDirection: false, isAdded: false }]);
  });

  test("it leaves the time between its burns free for avoidance, and refuses a twin under another id", () => {
    const log = ask(new Timeline(), [burn(100), burn(500)]);
    approve(log);
    expect(refusals(ask(log, [burn(100)], {}, "2"))).toMatch(/R6 failed/);
    expect(refusals(log.warn({ tca: T(600) }).plan([option("min_dv", T(300))]))).toBe("");
    expect(refusals(log.warn({ tca: T(700) }, "other").plan([option("min_dv", T(490))]))).toMatch(
      /R6 failed/,
    );
  });

  test("a new message holds its commands until it is screened again, and a harm makes the approval lapse", () => {
    const log = ask(new Timeline(), [burn(300)]);
    const id = log.focus;
    approve(log);
    log.warn({ tca: T(600), level: "green" }).on(id);
    expect(log.incident.planningDue).toBe(true);
    screen(log, raising(1e-9, 2e-4));
    expect(log.incident.sequence).toMatchObject({ stopped: { cause: "lapsed" }, ended: true });
    expect(screen(log).incident.offer).toMatchObject({ status: "open", approvedBy: [] });
  });
});

test("a no that comes before the first screening is kept", () => {
  const log = new Timeline();
  const request = { id: "1", name: "Trim", burns: [burn(600)], source: "over HTTP" };
  log.submit({ type: "requestBurn", vehicle: "KESTREL-1", request });
  expect(log.stop()).toBeUndefined();
  expect(screen(log).incident.offer).toBeUndefined();
  expect(log.all("Closed")).toMatchObject([{ note: "it was turned down, and no burn was flown" }]);
});
