import { describe, expect, it } from "vitest";
import { BACKUP, heavyLoad, leak, minute, ONCALL, option, passesFrom, T, withStation } from "./givens.ts";
import { given, givenManualLink } from "./timeline.ts";

const linked = () => given().warn().plan().approved();
const manual = () => givenManualLink().warn().plan().approved();
const FLOWN = { burnLoaded: 0, lastBurnAt: T(75), lastBurnMps: 0.16 };

describe("a command", () => {
  it("leaves in its time, once, and after the evidence of the one before", () => {
    const timeline = linked();
    expect(timeline.until(25).step("intend", "preheat")).toBeDefined();
    expect(timeline.until(26).step("intend", "preheat")).toBeUndefined();
    expect(timeline.step("intend", "preheat")).toBeDefined();
    expect(timeline.until(70).step("intend", "burn")).toBeDefined();
  });

  it("waits while new data is being checked", () => {
    expect(linked().until(26).warn().step("intend", "preheat")).toBeDefined();
  });

  it("completes only on telemetry from after it arrived", () => {
    const timeline = linked().until(26).send("preheat").until(70);
    expect(timeline.see({ bedTempC: 320 }, T(26.5)).see({ bedTempC: 314 }).see({}).statuses.preheat).toBe(
      "sent",
    );
    expect(timeline.see({ bedTempC: 315 }).statuses.preheat).toBe("done");
  });

  it("whose outcome is unknown pages, and is not sent again", () => {
    const timeline = linked().until(26);
    timeline.step("intend", "preheat");
    timeline.step("applyDelivery", "preheat", { status: "unknown" });
    expect(timeline.pages.at(-1)).toEqual([26, ONCALL]);
    expect(timeline.step("intend", "preheat")).toBeDefined();
  });

  it("is charged to the budget as it was delivered", () => {
    const timeline = linked().fly(0.12);
    expect(timeline.state.ledger.spentMps).toBeCloseTo(0.12);
    expect(timeline.incident.sequence.ended).toBe(true);
  });
});

describe("a sequence that stops", () => {
  it("holds the burn for a cold bed, pages, and stays armed until the heater is seen off", () => {
    const timeline = linked().until(26).send("preheat").until(77);
    expect(timeline.all("Stopped")).toMatchObject([{ cause: "failed", page: [ONCALL] }]);
    expect(timeline.step("intend", "burn")).toBeDefined();
    expect(timeline.send("heater_off").until(500).incident.sequence.ended).toBe(false);
    expect(timeline.incident.closedAt).toBeUndefined();
    expect(timeline.see({ heaterOn: 0 }).incident.closedAt).toBe(T(500));
  });

  it("after days of downtime sends no step, and still sends its undo", () => {
    const timeline = linked().until(26).send("preheat").restartAt(5000);
    expect(timeline.step("intend", "burn")).toBeDefined();
    expect(timeline.step("intend", "heater_off")).toBeUndefined();
  });

  it("undoes the last step first", () => {
    const timeline = linked().load();
    timeline.stop();
    expect(timeline.all("Stopped")[0].undos.map(({ command }) => command)).toEqual([
      "BURN_DELETE",
      "CATBED_HEATER_OFF",
    ]);
  });

  it("cannot be aborted once no stop can arrive before the burn ends", () => {
    expect(linked().load().until(74).stop()).toBeUndefined();
    expect(linked().load().until(74.1).stop()?.refused).toBe("too_late");
  });

  it("hands an undo to a person if the link refuses it, or has gone after a restart", () => {
    const [refused, restarted] = [linked(), linked()].map((one) => one.until(26).send("preheat"));
    refused.stop();
    refused.step("intend", "heater_off");
    refused.step("applyDelivery", "heater_off", { status: "not_sent" });
    restarted.manualLink = true;
    restarted.stop();
    for (const timeline of [refused, restarted]) {
      expect(timeline.statuses.heater_off).toBe("offered");
      expect(timeline.pages.at(-1)).toEqual([26, ONCALL]);
    }
  });

  it("pages when the burn flies in spite of the abort", () => {
    const timeline = linked().load();
    timeline.stop();
    expect(timeline.until(76).see(FLOWN).all("BurnFlown")).toMatchObject([{ page: [ONCALL] }]);
  });
});

describe("the manual link", () => {
  it("gives a step to one approver, and takes no word on it from another", () => {
    const timeline = manual().until(26);
    expect(timeline.step("intend", "preheat")).toBeDefined();
    timeline.step("claim", "preheat", { by: BACKUP });
    expect(timeline.step("claim", "preheat", { by: ONCALL })).toMatchObject({ by: [BACKUP] });
    expect(timeline.step("reportSending", "preheat", { by: ONCALL, sent: true })).toBeDefined();
    expect(timeline.until(31).statuses.preheat).toBe("unknown");
  });

  it("does not offer a step again after its last time to send", () => {
    const timeline = manual().until(26);
    timeline.step("claim", "preheat", { by: ONCALL });
    timeline.until(40).step("reportSending", "preheat", { by: ONCALL, sent: false });
    expect(timeline.statuses).toEqual({ preheat: "not_sent", burn: "waiting" });
  });

  it("asks whether a burn fired if its cancellation is confirmed only after ignition", () => {
    const timeline = manual().load();
    timeline.stop();
    timeline.until(77).send("cancel_burn").confirm("cancel_burn").send("heater_off").confirm("heater_off");
    expect(timeline.incident.sequence.ended).toBe(false);
    expect(timeline.all("CommandOverdue").at(-1)).toMatchObject({
      commandId: "KESTREL-1-0001.1.burn",
      at: T(77),
    });
    expect(timeline.confirm("burn").incident.approach.predatesBurn).toBe(true);
    expect(timeline.state.ledger.spentMps).toBeCloseTo(0.16);
  });

  it("takes a cancellation that is confirmed before ignition as the end of the burn", () => {
    const timeline = manual().load();
    timeline.stop();
    timeline.send("cancel_burn").confirm("cancel_burn").send("heater_off").confirm("heater_off");
    expect(timeline.incident.sequence.ended).toBe(true);
  });

  it("owes an undo again if its step was sent after it", () => {
    const timeline = manual().until(26);
    timeline.step("claim", "preheat", { by: BACKUP });
    timeline.stop();
    timeline.send("heater_off").confirm("heater_off");
    timeline.step("reportSending", "preheat", { by: BACKUP, sent: true });
    expect(timeline.statuses.heater_off).toBe("offered");
    expect(timeline.send("heater_off").confirm("heater_off").incident.sequence.ended).toBe(true);
  });

  it("can abort a last step that was taken and handed back", () => {
    const timeline = givenManualLink()
      .find(heavyLoad(T(10)))
      .approved()
      .until(5);
    timeline.step("claim", "shed", { by: BACKUP });
    timeline.step("reportSending", "shed", { by: BACKUP, sent: false });
    expect(timeline.stop()).toBeUndefined();
    expect(timeline.step("claim", "shed", { by: BACKUP })).toBeDefined();
  });

  it("undoes nothing when a long burn is confirmed while it is still thrusting", () => {
    const long = option("planned", T(75));
    long.burns[0].durationS = 1200;
    const timeline = givenManualLink()
      .warn()
      .plan([long])
      .approved()
      .load()
      .until(80)
      .plan([])
      .confirm("burn");
    expect(timeline.all("Stopped")).toEqual([]);
  });

  it("disarms a procedure that is aborted between its steps", () => {
    const timeline = givenManualLink()
      .find(leak(T(600)))
      .approved()
      .send("arm_valve")
      .confirm("arm_valve");
    timeline.stop();
    expect(timeline.step("claim", "isolate", { by: ONCALL })).toBeDefined();
    expect(timeline.statuses.disarm_valve).toBe("offered");
  });
});

describe("ground stations", () => {
  // The passes that can carry it begin at T+20, T+115 and T+210.
  const planned = () =>
    given(withStation)
      .warn({ tca: T(345) })
      .plan([option("planned", T(300))], { passes: passesFrom(20) });
  const loaded = () =>
    planned().approved().until(115).send("preheat").send("burn").until(117).see({ burnLoaded: 1 });

  it("load both steps in the second-last pass, and expect no news until the pass after the burn", () => {
    expect(planned().approved().until(25).step("intend", "preheat")).toBeDefined();
    const overdue = loaded().until(340).all("CommandOverdue");
    expect(overdue.map(({ at }) => minute(at))).toEqual([308]);
  });

  it("page when the burn is not seen on board", () => {
    expect(planned().approved().until(115).send("preheat").send("burn").until(125).pages.at(-1)).toEqual([
      119,
      ONCALL,
    ]);
  });

  it("carry an action that was found in one pass and approved after it in the next", () => {
    const timeline = given(withStation).until(21);
    timeline.submit({
      type: "applyDetectorResult",
      findings: [leak(T(600))],
      blind: [],
      passes: passesFrom(20),
    });
    expect(timeline.until(40).approved().step("intend", "arm_valve")).toBeDefined();
    expect(timeline.until(115).step("intend", "arm_valve")).toBeUndefined();
  });

  it("do not take a cold heater as proof that its time tag was deleted", () => {
    const timeline = loaded();
    timeline.stop();
    timeline.step("intend", "heater_off");
    timeline.step("applyDelivery", "heater_off", { status: "unknown" });
    expect(timeline.until(120).see({ heaterOn: 0 }).statuses.heater_off).toBe("unknown");
  });

  it("keep an undo for the next pass, and refuse an abort that no pass can carry", () => {
    const timeline = loaded().until(150);
    timeline.stop();
    expect(timeline.step("intend", "cancel_burn")).toBeDefined();
    expect(timeline.until(210).step("intend", "cancel_burn")).toBeUndefined();
    expect(loaded().until(219).stop()?.refused).toBe("too_late");
  });
});
