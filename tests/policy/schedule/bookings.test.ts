import { describe, expect, it } from "vitest";
import { releasableCommands } from "../../../policy/procedure/commands.ts";
import { scheduledVehicle } from "../../../policy/schedule/effective-schedule.ts";
import { heavyLoad, minute, ONCALL, option, span, T } from "../incident/givens.ts";
import { given } from "../incident/timeline.ts";

const contactsAt = (...starts) => starts.map((from) => ({ station: "Polar", ...span(from, from + 10) }));
const inFile =
  (...starts) =>
  (_, vehicle) =>
    Object.assign(vehicle, { contacts: contactsAt(...starts) });

function book(log, ...starts) {
  log.submit({ type: "bookContacts", contacts: contactsAt(...starts) });
  return log;
}
const inForce = (log) => scheduledVehicle(log.fleet, log.state).contacts?.map(({ from }) => minute(from));
const sendTimes = (log) => releasableCommands(log.incident, log.now).map(({ at }) => minute(at));

/** A burn at T+400, whose preheat starts at about T+352. The planner upholds it after each change. */
const BURN = option("planned", T(400));
const replan = (log) => log.plan([BURN], { passes: log.context.vehicle.contacts, rechecked: BURN });
const approvedBurn = (...starts) => replan(given(inFile(...starts)).warn({ tca: T(600) })).approved();

function miss(log, at) {
  log.until(at).step("intend", "preheat");
  log.step("applyDelivery", "preheat", { status: "not_sent", reason: "no contact" });
  return log;
}

describe("a vehicle's contacts", () => {
  it("are the last list that came, with the past kept, until the file changes or the list is withdrawn", () => {
    const log = book(given(inFile(10, 100)).until(50), 200);
    expect(inForce(log)).toEqual([10, 200]);
    expect(log.submit({ type: "bookContacts", contacts: contactsAt(200) }).events).toEqual([]);
    log.fleet.vehicles[0].contacts = contactsAt(300);
    expect(inForce(log)).toEqual([300]);
    expect(inForce(book(log, 400))).toEqual([400]);
    log.submit({ type: "bookContacts" });
    expect(inForce(log)).toEqual([300]);
  });
});

describe("a proposal", () => {
  const offered = () => {
    const log = given(
      inFile(100, 200, 300),
      (_, vehicle) => (vehicle.actions.payload_load_shed.standing = false),
    );
    log.submit({
      type: "applyDetectorResult",
      findings: [heavyLoad(T(400))],
      blind: [],
      passes: contactsAt(100, 200, 300),
    });
    return log;
  };

  it("is due earlier when its last contact is cancelled, and pages if that is soon", () => {
    const log = offered().until(90);
    const before = log.pages.length;
    expect(book(log, 100).incident.offer.proposal.plan.decideBy).toBe(T(100));
    expect(log.pages.slice(before)[0].slice(0, 2)).toEqual([90, ONCALL]);
  });

  it("keeps its number when only a later contact is added", () => {
    expect(book(offered(), 100, 200, 300, 900).incident.offer.number).toBe(1);
  });

  it("says by when a contact must be booked once none is early enough", () => {
    const { plan, obstacle } = book(offered(), 500).incident.offer.proposal;
    expect([plan, obstacle]).toEqual([
      undefined,
      expect.stringMatching(/Book one that begins by 09:3\d UTC/),
    ]);
  });
});

describe("an approval", () => {
  it("survives a missed pass, and pages when the next is the last", () => {
    const log = miss(approvedBurn(100, 200, 300), 200);
    expect([sendTimes(log), log.incident.sequence.stopped]).toEqual([[300], undefined]);
    expect(log.pages.at(-1)).toEqual([200, ONCALL]);
    log.until(300).send("preheat").send("burn");
    expect(log.all("Approved")).toHaveLength(1);
  });

  it("ends when its last pass is missed too", () => {
    expect(miss(miss(approvedBurn(200, 300, 390), 200), 300).incident.sequence.stopped.cause).toBe("failed");
  });

  it("ends and pages when an operator rejects a command in the ground system", () => {
    const log = approvedBurn(100, 200, 300).until(200);
    log.step("intend", "preheat");
    log.step("applyDelivery", "preheat", { status: "not_sent", isVetoed: true });
    expect(log.all("Stopped")).toMatchObject([{ cause: "failed", page: [ONCALL] }]);
    expect([sendTimes(log.until(300)), log.incident.turnedDown]).toEqual([[], true]);
  });

  it("ends and pages when a person says that a command of unknown outcome was not sent", () => {
    const log = approvedBurn(100, 200, 300).until(200);
    log.step("intend", "preheat");
    log.step("applyDelivery", "preheat", { status: "unknown", reason: "a critical command" });
    log.step("reportSending", "preheat", { by: ONCALL, sent: false });
    expect(log.all("Stopped")).toMatchObject([{ cause: "failed", page: [ONCALL] }]);
    expect(sendTimes(log.until(300))).toEqual([]);
  });

  it("is not tried again after an unknown outcome", () => {
    const log = approvedBurn(200, 300).until(200);
    log.step("intend", "preheat");
    log.step("applyDelivery", "preheat", { status: "unknown" });
    expect(sendTimes(log.until(300))).toEqual([]);
  });

  it("moves to the contacts that are left, and wakes nobody", () => {
    const log = approvedBurn(100, 200, 300).until(20);
    const before = log.pages;
    expect(sendTimes(replan(book(log, 100)))).toEqual([100]);
    expect(log.pages).toEqual(before);
  });

  it("lapses and pages when no contact can carry it", () => {
    const log = book(approvedBurn(200, 300).until(20), 390);
    expect(log.all("Stopped")).toMatchObject([{ cause: "lapsed", page: [ONCALL] }]);
  });

  it("holds an undo until a contact is booked for it, and asks for one", () => {
    const log = approvedBurn(200, 300).until(200).send("preheat").send("burn").until(220);
    log.stop();
    expect(sendTimes(book(log))).toEqual([]);
    expect(log.all("PassesChanged").at(-1)).toMatchObject({ bookBy: expect.any(Number), page: [ONCALL] });
    expect(sendTimes(book(log, 250))).toContain(250);
  });
});

it("a weaker burn on the card pages in time to book a contact for a better one", () => {
  const log = given(inFile(500)).warn({ tca: T(600) });
  const weak = { ...option("latest", T(580)), reachesTarget: false };
  log.plan([weak], { passes: contactsAt(500), needingContact: [BURN] }).until(30);
  expect(log.all("ContactNeeded")).toMatchObject([{ page: [ONCALL] }]);
  expect(log.all("ContactNeeded")[0].bookBy).toBeLessThan(T(352));
});
