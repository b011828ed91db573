import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { Instant } from "../../../physics/time.ts";
import type { Finding } from "../../../policy/anomaly/finding.ts";
import { planningBasis } from "../../../policy/conjunction/other-conjunctions.ts";
import type { PlannerResult } from "../../../policy/conjunction/planning.ts";
import { type Decision, decide, incidentContext } from "../../../policy/engine/decide.ts";
import { evolve } from "../../../policy/engine/evolve.ts";
import type { Fleet } from "../../../policy/fleet/fleet.ts";
import type { IncidentContext, Refusal } from "../../../policy/incident/context.ts";
import type { EventOf, NewEvent, VehicleEvent } from "../../../policy/incident/events.ts";
import { emptyState, type Incident, type VehicleState } from "../../../policy/incident/incident.ts";
import type { Input } from "../../../policy/incident/inputs.ts";
import type { Outages } from "../../../policy/schedule/outages.ts";
import { type Edit, fleetWith, minute, ONCALL, option, T, type WarningGiven, warning } from "./givens.ts";

const VEHICLE = "KESTREL-1";
/** No detector runs here to confirm a prediction, so this one is dated never to grow old. */
const NO_OUTAGES: VehicleEvent = { type: "OutagesPredicted", outages: { status: "none" }, at: T(1e6) };

/** One vehicle's log in memory, and a clock. Its methods act on the incident in `focus`: the last one heard of. */
export class Timeline {
  now = T(0);
  fleet: Fleet;
  manualLink = false;
  /** Every incident, closed ones too. */
  state: VehicleState = evolve(emptyState(VEHICLE), NO_OUTAGES);
  events: VehicleEvent[] = [NO_OUTAGES];
  wakeAt?: Instant;
  focus = "";
  #messages = 0;

  constructor(...edits: Edit[]) {
    this.fleet = fleetWith(...edits);
  }

  /** As the store does, this hands over the open incidents and those that the input names. */
  #loaded(named: (incident: Incident) => boolean): VehicleState {
    const incidents = this.state.incidents.filter((one) => one.closedAt === undefined || named(one));
    return { ...this.state, incidents };
  }

  submit(input: Input): Decision {
    const { now, fleet, manualLink } = this;
    const loaded = this.#loaded(({ id, subject }) =>
      input.type === "receiveCdm"
        ? subject === input.subject
        : "incidentId" in input && id === input.incidentId,
    );
    const decision = decide(loaded, input, { now, fleet, manualLink });
    const saved = new Map([...this.state.incidents, ...decision.state.incidents].map((one) => [one.id, one]));
    this.state = { ...decision.state, incidents: [...saved.values()] };
    this.events.push(...decision.events);
    this.wakeAt = decision.wakeAt;
    this.focus = decision.incidentId ?? this.focus;
    return decision;
  }

  get incident(): Incident {
    return this.state.incidents.find(({ id }) => id === this.focus) as Incident;
  }

  get context(): IncidentContext {
    const { now, fleet, manualLink } = this;
    return incidentContext(
      this.#loaded(({ id }) => id === this.focus),
      this.incident,
      { now, fleet, manualLink },
    );
  }

  on(incidentId: string): this {
    this.focus = incidentId;
    return this;
  }

  /** Runs the clock on, and each timer at its time. */
  until(minutes: number): this {
    while (this.wakeAt !== undefined && this.wakeAt < T(minutes)) {
      this.now = this.wakeAt;
      this.submit({ type: "tick" });
    }
    return this.restartAt(minutes);
  }

  /** Jumps the clock, as when the bot was down. */
  restartAt(minutes: number): this {
    this.now = T(minutes);
    this.submit({ type: "tick" });
    return this;
  }

  /** The messages have the ids "1", "2" and so on. */
  warn(given: WarningGiven = {}, subject = "debris"): this {
    this.#messages += 1;
    this.submit({
      type: "receiveCdm",
      vehicle: VEHICLE,
      subject,
      warning: warning(`${this.#messages}`, this.now, given),
    });
    return this;
  }

  plan(options: ScreenedOption[] = [option("planned", T(75))], more: Partial<PlannerResult> = {}): this {
    const request = this.incident.approach?.planRequest;
    this.tell({
      type: "receivePlannerResult",
      request,
      basis: planningBasis(this.context),
      options,
      ...more,
    });
    return this;
  }

  find(...findings: Finding[]): this {
    this.submit({ type: "applyDetectorResult", findings, blind: [] });
    return this;
  }

  /** A look at the telemetry that finds no fault, and these outages of the star tracker. */
  predict(outages: Outages): this {
    this.submit({ type: "applyDetectorResult", findings: [], blind: [], outages });
    return this;
  }

  tell(input: { type: Input["type"]; [field: string]: unknown }): Refusal | undefined {
    return this.submit({ ...input, incidentId: this.focus } as Input).refusal;
  }

  approve(by = ONCALL, offer = this.incident.offer?.number): Refusal | undefined {
    return this.tell({ type: "approve", by, offer });
  }

  approved(): this {
    const refusal = this.approve();
    if (refusal) throw new Error(refusal.reason);
    return this;
  }

  stop(by = ONCALL): Refusal | undefined {
    return this.tell({ type: "stop", by, reason: "not now" });
  }

  /** An input about the command with this name. */
  step(type: Input["type"], name: string, fields: object = {}): Refusal | undefined {
    const commandId = this.incident.sequence?.commands.find((command) => command.name === name)?.id;
    return this.tell({ type, commandId, ...fields });
  }

  /** Sends a command over the link, or as the engineer on call on the manual one. */
  send(name: string): this {
    const refusal = this.manualLink
      ? (this.step("claim", name, { by: ONCALL }) ??
        this.step("reportSending", name, { by: ONCALL, sent: true }))
      : (this.step("intend", name) ?? this.step("applyDelivery", name, { status: "sent" }));
    if (refusal) throw new Error(refusal.reason);
    return this;
  }

  /** A person's word that a command worked. */
  confirm(name: string, fields: object = {}): this {
    const refusal = this.step("confirm", name, { by: ONCALL, worked: true, ...fields });
    if (refusal) throw new Error(refusal.reason);
    return this;
  }

  see(values: Record<string, number>, generatedAt = this.now): this {
    this.tell({ type: "applyTelemetry", frame: { generatedAt, values } });
    return this;
  }

  /** Takes an authorised burn at T+75 as far as its loading at T+71. */
  load(): this {
    this.until(26).send("preheat").until(71);
    return (this.manualLink ? this.confirm("preheat") : this.see({ bedTempC: 320 })).send("burn");
  }

  /** Flies an authorised burn at T+75, and sees it at T+76. */
  fly(lastBurnMps = 0.16): this {
    return this.load()
      .until(76)
      .see({ burnLoaded: 0, lastBurnAt: T(75), lastBurnMps });
  }

  all<Type extends NewEvent["type"]>(type: Type): EventOf<Type>[] {
    return this.events.filter(
      (event) => event.type === type && event.incidentId === this.focus,
    ) as EventOf<Type>[];
  }

  /** Each page, as its minute and its people. */
  get pages(): [number, ...string[]][] {
    return this.events.flatMap((event) =>
      event.incidentId === this.focus && event.page ? [[minute(event.at), ...event.page] as [number]] : [],
    );
  }

  get statuses(): Record<string, string> {
    return Object.fromEntries(
      this.incident.sequence?.commands.map(({ name, status }) => [name, status]) ?? [],
    );
  }

  /** The card's verdict, with the rules that did not pass. */
  get verdict() {
    const { action, tier, checks = [] } = this.incident.offer?.verdict ?? {};
    const unmet = checks.filter(({ status }) => status !== "passed").map(({ rule }) => rule);
    return { action, tier, unmet };
  }
}

export const given = (...edits: Edit[]): Timeline => new Timeline(...edits);

export const givenManualLink = (...edits: Edit[]): Timeline =>
  Object.assign(given(...edits), { manualLink: true });
