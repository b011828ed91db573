import { nextCommandingAt } from "../../../handlers/jobs/due.ts";
import { HOUR, type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import type { Alert } from "../../../policy/anomaly/fault.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { burnLimits } from "../../../policy/conjunction/burn-limits.ts";
import { fellShort, listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { otherConjunctions } from "../../../policy/conjunction/other-conjunctions.ts";
import { listOtherSeries } from "../../../policy/conjunction/series.ts";
import { begunSequence } from "../../../policy/conjunction/under-way.ts";
import { type Decision, incidentContext } from "../../../policy/engine/decide.ts";
import { matchFleet, withAllNames } from "../../../policy/fleet/renames.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { awaitsPlanning, type Incident, liveSequence } from "../../../policy/incident/incident.ts";
import type { Input } from "../../../policy/incident/inputs.ts";
import { spentMps } from "../../../policy/incident/rule-inputs.ts";
import { acceptsConfirmation } from "../../../policy/procedure/by-hand.ts";
import {
  activeCommands,
  type Command,
  completedBurns,
  isInFlight,
} from "../../../policy/procedure/sequence.ts";
import { stoppableSequence } from "../../../policy/procedure/stopping.ts";
import {
  BACKUP,
  type Edit,
  heavyLoad,
  leak,
  nobodyThere,
  ONCALL,
  option,
  shifts,
  span,
  T,
  withStation,
} from "./givens.ts";
import type { Happening, Plot } from "./plots.ts";
import { Spacecraft, type Uplinked } from "./spacecraft.ts";
import { Timeline } from "./timeline.ts";

const NEVER = Number.POSITIVE_INFINITY;

const settingOf =
  (setting: Plot["setting"]): Edit =>
  (fleet, vehicle) => {
    const { collision_avoidance_burn: burn, payload_load_shed: shed } = vehicle.actions;
    burn.approvers = setting.approvers;
    vehicle.propulsion.budgetMps = setting.budgetMps;
    if (!setting.granted) [burn.standing, shed.standing] = [undefined, false];
    if (!setting.heater || setting.burnsPerManoeuvre > 1)
      [vehicle.heater, burn.steps.preheat] = [undefined, undefined];
    if (setting.stations) withStation(fleet, vehicle);
    if (setting.blackoutAt)
      vehicle.blackouts.push({ ...span(setting.blackoutAt, setting.blackoutAt + 30), reason: "imaging" });
    if (setting.scheduledBurn) {
      const { at, deltaVMps } = setting.scheduledBurn;
      vehicle.schedule.push({ name: "trim", ...span(at, at + 1), deltaVMps, powerW: 0, sheddable: false });
    }
    const dated = setting.shifts.map(({ person, from, minutes }) => ({
      person,
      backup: BACKUP,
      ...span(from, from + minutes),
    }));
    if (setting.rota === "shifts") shifts(...dated)(fleet, vehicle);
    if (setting.rota === "nobody") nobodyThere(fleet, vehicle);
    if (setting.rota === "none") fleet.rota = undefined;
    if (setting.rota === "weekly")
      fleet.rota = {
        dated,
        weekly: [{ person: ONCALL, days: ["tue"], from: "06:00", to: "14:00", timeZone: "UTC" }],
      };
  };

/** A command as it left, with what was known then. */
export interface Sending extends Uplinked {
  incidentId: string;
  /** How long the log was. */
  position: number;
  governing?: CdmAssessment;
  /** Its incident as it stood. */
  incident: Incident;
  /** What the monitor had raised and not resolved. */
  firing: Alert[];
}

/** A plot played out: the log, with stand-ins for the planner, the link, the engineers and the spacecraft. */
export class Story extends Timeline {
  readonly setting: Plot["setting"];
  readonly spacecraft: Spacecraft;
  readonly passes?: Span[];
  readonly sendings: Sending[] = [];
  /** What people asked for, whatever came of it, and the incident as they found it. */
  readonly requests: { input: Input; position: number; sent: number; before: Incident }[] = [];
  /** Each state that an incident was left in. */
  readonly contexts: IncidentContext[] = [];
  readonly timers: { now: Instant; wakeAt?: Instant }[] = [];
  /** The incidents before and after each step of the clock. */
  readonly clockSteps: { now: Instant; before: Incident[]; after: Incident[] }[] = [];
  #trouble?: string;
  #troubleUntil = 0;
  #stopAfter = NEVER;
  #spoiled = false;
  #lastLook?: Input;
  readonly #firing = new Map<string, { incidentId: string; alert: Alert }>();

  constructor({ setting, beats }: Plot, renames: object[] = []) {
    super(settingOf(setting));
    this.setting = setting;
    this.manualLink = setting.manualLink;
    this.spacecraft = new Spacecraft(setting.coldBed);
    this.spacecraft.uplinked = this.sendings;
    const { first, everyMin } = setting.stations ?? {};
    this.passes =
      first &&
      Array.from({ length: 60 }, (_, index) => span(first + index * everyMin, first + index * everyMin + 10));
    this.warn({ tca: T(setting.leadMin) }, "object 0");
    for (const [index, { afterMin, pick, happening }] of beats.entries()) {
      this.#runFor(afterMin * MINUTE);
      if (renames[index]) this.#rename(renames[index]);
      this.#happen(happening, pick);
    }
    // The faults clear and the clock runs on, so that everything can come to its end.
    this.#happen({ kind: "examine", load: false, leak: "none", blind: false }, 0);
    this.#runFor(36 * HOUR);
  }

  override submit(input: Input): Decision {
    const decision = super.submit(input);
    const { now, fleet, manualLink } = this;
    const changed = decision.state.incidents.filter(({ id }) =>
      decision.events.some(({ incidentId }) => incidentId === id),
    );
    this.contexts.push(
      ...changed.map((one) => incidentContext(decision.state, one, { now, fleet, manualLink })),
    );
    this.timers.push({ now, wakeAt: decision.wakeAt });
    return decision;
  }

  #rename(change: object): void {
    const [{ names, ...before }] = this.fleet.vehicles;
    const known = { ...before, names: names ?? [before.name], inFleet: true };
    const edited = [{ ...before, ...change }];
    const match = matchFleet([known], edited, () => true);
    this.fleet = { ...this.fleet, vehicles: withAllNames(edited, match.known) };
  }

  #troubled = (kind: string): boolean => this.#trouble === kind && this.now < this.#troubleUntil;

  #ask(input: { type: Input["type"]; [field: string]: unknown }): void {
    const request = { input: { ...input, incidentId: this.focus } as Input, before: this.incident };
    this.requests.push({ ...request, position: this.events.length, sent: this.sendings.length });
    this.tell(input);
  }

  #happen(happening: Happening, pick: number) {
    const open = this.state.incidents.filter(({ closedAt }) => closedAt === undefined);
    const { offer, approach } = this.on(open[pick % open.length]?.id ?? this.focus).incident;
    const { by } = happening as { by?: string };
    switch (happening.kind) {
      case "message":
        return this.#receive(happening);
      case "examine":
        return this.#examine(happening);
      case "alert":
        return this.#alert(happening);
      case "approve":
        return this.#ask({ type: "approve", by, offer: (offer?.number ?? 0) - Number(happening.stale) });
      case "stop":
        return this.#ask({ type: "stop", by, reason: "no" });
      case "choose":
        return this.#ask({ type: "choose", by, request: approach?.planRequest, kind: happening.option });
      case "acknowledge":
        return this.#ask({ type: "acknowledge", by });
      case "setAside":
        return this.#ask({ type: "setAside", by, warningId: approach?.governingId });
      case "stopOnceSent":
        this.#stopAfter = this.sendings.length + happening.steps;
        return;
      case "clockStep":
        return this.#stepClock(happening.minutes);
      case "downtime":
        this.now += happening.minutes * MINUTE;
        return;
      case "trouble":
        [this.#trouble, this.#troubleUntil] = [
          happening.with,
          this.now + (happening.with === "planner" ? 0.3 : 3) * HOUR,
        ];
        return;
    }
    if (happening.what === "newFleet") this.fleet = { ...this.fleet, version: `${this.now}` };
    if (happening.what === "outsideBurn")
      this.submit({ type: "recordBurn", by: ONCALL, deltaVMps: 0.1, endedAt: this.now });
  }

  #receive({
    object,
    level,
    growth,
    originator,
    trajectory,
    ageMin,
    trackedAgoMin,
    source,
    slipMin,
    spoils,
  }: Happening & { kind: "message" }): void {
    const createdAt = this.now - ageMin * MINUTE;
    this.#spoiled = spoils;
    this.warn(
      {
        level,
        originator,
        createdAt,
        tca: T(this.setting.leadMin + 230 * object + slipMin),
        lastObservedFrom: trackedAgoMin && Math.min(createdAt, this.now) - trackedAgoMin * MINUTE,
        assumed: source === "elements",
        ephemerides: { ours: trajectory !== "catalogue" },
        ...(trajectory === "what-if" && { whatIf: { ours: true, name: "candidate" }, notable: false }),
        ...(level === "red" && { pc: 2e-4 * growth }),
        ...(source === "upload" && { distrust: "it was uploaded in Slack" }),
      },
      `object ${object}`,
    );
  }

  #alert({ fault, severity, resolved }: Happening & { kind: "alert" }): void {
    const firing = this.#firing.get(fault);
    if (resolved && firing) {
      this.#firing.delete(fault);
      this.submit({ type: "resolveAlert", ...firing });
      return;
    }
    const alert = { id: `${this.events.length}`, series: fault, summary: fault, severity, at: this.now };
    this.submit({ type: "receiveAlert", vehicle: this.state.id, subject: fault, alert, related: [] });
    this.#firing.set(fault, { incidentId: this.focus, alert });
  }

  /** The worst case: a wrong time is believed for long enough to plan by it, and then put right. */
  #stepClock(minutes: number): void {
    const { now } = this;
    const before = this.state.incidents;
    this.now += minutes * MINUTE;
    this.submit({ type: "tick" });
    for (const { id } of this.state.incidents) this.on(id).#think();
    this.now = now;
    for (const { id } of this.state.incidents) this.submit({ type: "tick", incidentId: id });
    this.clockSteps.push({ now, before, after: this.state.incidents });
  }

  #examine(look: Happening & { kind: "examine" }): void {
    const findings = [
      ...(look.load ? [heavyLoad(T(this.setting.leadMin - 30))] : []),
      ...(look.leak === "none" ? [] : [leak(this.now + 20 * HOUR, { urgent: look.leak === "urgent" })]),
    ];
    const blind = look.blind ? [{ fault: "weak-cells", reason: "telemetry is stale" }] : [];
    this.#lastLook = { type: "applyDetectorResult", findings, blind, passes: this.passes };
    this.submit(this.#lastLook);
  }

  /** Does the work that is owed, and jumps to the next time at which there is any. */
  #runFor(duration: number): void {
    const end = this.now + duration;
    for (let turns = 0; turns < 2000; turns += 1) {
      this.submit({ type: "tick" });
      const before = this.events.length;
      for (const { id } of this.state.incidents) {
        this.on(id).#think();
        this.on(id).#command();
      }
      if (this.events.length > before) continue;
      if (this.now >= end) return;
      const live = this.state.incidents.filter(liveSequence);
      const looks = live.map(
        (one) => nextCommandingAt(one, this.now, this.now + 2 * MINUTE) ?? this.now + 20 * MINUTE,
      );
      this.now = Math.min(
        end,
        ...[this.wakeAt ?? end, this.#troubleUntil, ...looks].filter((at) => at > this.now),
      );
    }
    throw new Error("The work does not come to rest");
  }

  #think(): void {
    const { approach, fault } = this.incident;
    if (awaitsPlanning(this.incident) && !this.#troubled("planner")) {
      if (fault) this.submit(this.#lastLook ?? { type: "applyDetectorResult", findings: [], blind: [] });
      else this.#plan();
    } else if (approach?.flown?.warningId && !approach.flown.predicted) {
      this.tell({ type: "recordPrediction", outcome: { missM: 1200, pc: 3e-7, pc2d: 3e-7 } });
    }
  }

  #plan() {
    const { context, now, passes } = this;
    const { approach } = context.incident;
    const { tca, risk } = governingAssessment(context.incident);
    const outcome = (pc: number) => ({ missM: 900, pc, pc2d: pc });
    const begun = begunSequence(context.incident);
    if (begun) {
      const [ifStopped, ifContinued] = [outcome(risk.pc / 10), outcome(this.#spoiled ? 5e-5 : 3e-7)];
      const burnsDone = completedBurns(begun).length;
      const rest = { burnsDone, thrustShare: 1, ifStopped, ifContinued, fallsShort: this.#spoiled };
      return void this.plan([], { rest, rechecked: { ...begun.proposal.option, outcome: ifContinued } });
    }
    if (
      approach.predatesBurn &&
      approach.flown &&
      !fellShort(context, approach) &&
      !stoppableSequence(context)
    )
      return void this.plan([], { obstacle: "the warning predates the burn that was flown for it" });
    // Here a burn of 0.1 m/s or more can undo any plan, and EUSST's series is red after any plan made for another.
    const burns = listEarlierBurns(context, governingAssessment(context.incident));
    const checked = {
      burns: burns.map(({ name }) => name),
      worst: outcome(burns.some(({ burn, isAdded }) => !isAdded && burn.deltaVMps.t >= 0.1) ? 1e-3 : 1e-6),
      series: listOtherSeries(approach).map(({ id, originator }) => ({
        id,
        outcome: outcome(originator === "EUSST" ? 1e-3 : 1e-7),
      })),
    };
    const knockOns = otherConjunctions(context).map(({ warning }) => ({
      id: warning.id,
      pcBefore: warning.risk.pc,
      outcome: outcome(this.setting.leadMin % 2 ? 1e-8 : 5e-5),
    }));
    const authorised = stoppableSequence(context)?.proposal.option;
    const rechecked = authorised && {
      ...authorised,
      knockOns,
      checked,
      outcome: outcome(this.#spoiled ? 5e-5 : 3e-7),
    };
    const limits = burnLimits(context.vehicle, {
      tca,
      now,
      passes,
      spentMps: spentMps(context.state, context.incident),
      targetPc: 3.2e-6,
    });
    if ("impossible" in limits) return void this.plan([], { obstacle: limits.impossible, rechecked });
    const { burnsPerManoeuvre: length } = this.setting;
    const inArcs = (kind, startAt: Instant, totalMps: number) => {
      const arcs = Array.from({ length }, (_, index) =>
        option(kind, startAt + 12 * index * MINUTE, totalMps / length),
      );
      return { ...arcs[0], burns: arcs.flatMap((one) => one.burns), knockOns, checked };
    };
    const options = [
      inArcs("planned", tca - 45 * MINUTE, 0.16),
      inArcs("min_dv", tca - 140 * MINUTE, 0.1),
      option("latest", tca - 10 * MINUTE, 0.4, { knockOns, checked }),
    ].filter(({ burns: [burn] }) => risk.pc > 3.2e-6 && burn.startAt >= limits.notBeforeAt);
    this.plan(options, { passes, rechecked });
  }

  #command(): void {
    const sequence = liveSequence(this.incident);
    if (!sequence) return;
    const inView = this.passes?.some(({ from, to }) => from <= this.now && this.now <= to) ?? true;
    const active = activeCommands(sequence);
    for (const command of active) {
      if (!this.manualLink) this.#overLink(command);
      if (inView && !this.#troubled("asleep")) this.#byHand(command);
    }
    if (!this.manualLink && inView && active.some(isInFlight)) this.see(this.spacecraft.telemetry(this.now));
    if (this.sendings.length < this.#stopAfter) return;
    this.#stopAfter = NEVER;
    this.#ask({ type: "stop", by: BACKUP, reason: "no" });
  }

  #uplink(command: Command): void {
    const known = {
      position: this.events.length,
      governing: governingAssessment(this.incident),
      incident: this.incident,
    };
    const firing = [...this.#firing.values()].map(({ alert }) => alert);
    this.sendings.push({ command, sentAt: this.now, incidentId: this.focus, firing, ...known });
  }

  #overLink(command: Command) {
    const { id: commandId, status, claimedBy } = command;
    const report = (status: string) => void this.tell({ type: "applyDelivery", commandId, status });
    const left = this.sendings.some((one) => one.command.id === commandId);
    if (status === "unknown" && !claimedBy) return report(left ? "sent" : "not_sent");
    if (status !== "waiting" || this.tell({ type: "intend", commandId })) return;
    if (this.#troubled("refused")) return report("not_sent");
    if (this.#troubled("lost")) return report("unknown");
    this.#uplink(command);
    report(this.#troubled("timed_out") ? "unknown" : "sent");
  }

  /** An honest engineer, who in times of trouble sends a command and forgets to say so. */
  #byHand(command: Command): void {
    const { id: commandId, status, evidence, claimedBy } = command;
    const say = (type: Input["type"], fields = {}) => this.tell({ type, commandId, by: ONCALL, ...fields });
    if (status === "offered" && !say("claim") && !this.#troubled("lost")) this.#uplink(command);
    if (
      claimedBy &&
      (status === "intended" || status === "unknown") &&
      !this.#troubled("timed_out") &&
      !this.#troubled("lost")
    )
      say("reportSending", { sent: this.sendings.some((one) => one.command.id === commandId) });
    if (!this.manualLink || status !== "sent" || !acceptsConfirmation(command, this.incident.sequence))
      return;
    if (evidence.kind === "burn") {
      const worked = this.spacecraft.fired(this.now).some(({ id }) => id === commandId);
      if (worked || this.now > evidence.burn.startAt + 5 * MINUTE) say("confirm", { worked });
    } else if (
      this.spacecraft.telemetry(this.now)[evidence.field] === (evidence.atLeast ?? evidence.atMost)
    ) {
      say("confirm", { worked: true });
    }
  }
}
