import { type Instant, SECOND, type Span } from "../../physics/time.ts";
import { nameOf } from "../../policy/fleet/fleet.ts";
import { BURN_READINGS } from "../../policy/fleet/link.ts";
import { liveSequence } from "../../policy/incident/incident.ts";
import type { Delivery, TelemetrySample } from "../../policy/incident/inputs.ts";
import { mustWithdraw } from "../../policy/procedure/commands.ts";
import {
  activeCommands,
  type Command,
  isInFlight,
  listUnseenRests,
  readingsAwaited,
  type Sequence,
  stepsOf,
  undoOf,
} from "../../policy/procedure/sequence.ts";
import { createUndo } from "../../policy/procedure/stopping.ts";
import type { CommandLink, OutgoingCommand, TelemetrySource } from "../ports/ground.ts";
import type { Services } from "../ports/services.ts";
import {
  type DecisionServices,
  linkOf,
  loadIncidentContext,
  submitToIncident,
  telemetryFor,
} from "../submit.ts";
import { nextCommandingAt, observingAt } from "./due.ts";

type Needs = DecisionServices & Pick<Services, "clockIsWrong" | "log">;

const LOOK_EVERY = 30 * SECOND;
/** A process that was held up for longer than this after storing its intent no longer sends. */
const SEND_WITHIN = 15 * SECOND;
/** Until this long after its intent a command may still be on its way, even from a process that has died. */
const IN_TRANSIT = 60 * SECOND;

/** An incident's active commands as they stand now, or those that `select` picks. */
async function loadOutgoing(services: Needs, incidentId: string, select = activeCommands) {
  const incident = (await loadIncidentContext(services, incidentId))?.incident;
  const sequence = incident && liveSequence(incident);
  if (!sequence || sequence.manual) return [];
  const { authorisedAt, approvedBy } = sequence;
  const approvers = approvedBy.map((id) => ({ id, name: nameOf(services.fleet, id) }));
  return select(sequence).map((one) => ({
    ...one,
    // A restored store numbers new incidents as its original did, so an id alone could stand for two commands.
    // A ground system may remember that it turned a key down, so a try in a later pass has its own.
    key: `${encodeURIComponent(one.id)}.${authorisedAt}${one.attempt ? `.${one.attempt}` : ""}`,
    vehicle: incident.vehicle,
    incidentId,
    authorisedAt,
    approvers,
    unwanted: mustWithdraw(incident, one, services.now()),
  }));
}

const reportDelivery = (services: Needs, { incidentId, id }: OutgoingCommand, delivery: Delivery) =>
  submitToIncident(services, { type: "applyDelivery", incidentId, commandId: id, ...delivery });

function toUnknownDelivery(services: Needs, { id }: OutgoingCommand, error: unknown): Delivery {
  services.log.error({ err: error, commandId: id }, "the ground link gave no answer");
  return { status: "unknown", reason: "the ground link gave no answer" };
}

/** Only the caller whose intent is stored may send. */
async function send(services: Needs, link: CommandLink, waiting: OutgoingCommand): Promise<void> {
  const { incidentId, id: commandId, vehicle } = waiting;
  const since = services.now();
  if (await submitToIncident(services, { type: "intend", incidentId, commandId })) return;
  const one: OutgoingCommand = { ...waiting, status: "intended", since };
  // A machine that was suspended wakes to a step of its clock, and cannot yet tell how long it slept.
  if (services.now() > since + SEND_WITHIN || (!one.undoes && services.clockIsWrong?.()))
    await reportDelivery(services, one, { status: "not_sent", reason: "the bot was held up" });
  else
    await reportDelivery(
      services,
      one,
      await link.send(vehicle, one).catch((error) => toUnknownDelivery(services, one, error)),
    );
}

/** Finds out what became of a command, and takes back one that is no longer wanted and has not left. */
async function follow(
  services: Needs,
  link: CommandLink,
  one: OutgoingCommand & { unwanted: boolean },
): Promise<void> {
  const ask = (one.unwanted && link.withdraw) || link.lookUp;
  const unheard = one.status === "intended" || one.status === "unknown";
  const mayYetArrive = unheard && services.now() < (one.intendedAt ?? 0) + IN_TRANSIT;
  const found = await ask(one.vehicle, one).catch((error) => toUnknownDelivery(services, one, error));
  if (found.status !== "not_sent" || !mayYetArrive) await reportDelivery(services, one, found);
}

/** What recorded telemetry says of the burns in a span, if it has all their readings. */
async function recallBurnReadings(
  source: TelemetrySource,
  vehicle: string,
  span: Span,
): Promise<TelemetrySample | undefined> {
  const sample: TelemetrySample = { generatedAt: span.to, values: {} };
  for (const field of BURN_READINGS) {
    const last = (await source.history(vehicle, field, span)).at(-1);
    if (!last || last.at < span.from) return undefined;
    sample.values[field] = last.value;
    sample.generatedAt = Math.min(sample.generatedAt, last.at);
  }
  return sample;
}

async function observe(services: Needs, vehicle: string, incidentId: string): Promise<void> {
  const incident = (await loadIncidentContext(services, incidentId))?.incident;
  const fields = readingsAwaited(incident?.sequence);
  if (fields.length === 0) return;
  const source = telemetryFor(services, vehicle);
  // Without telemetry the stage goes overdue, which tells people. Retrying the job would tell nobody.
  const warn = (err: unknown) => void services.log.warn({ err }, "no telemetry");
  const latest = await source?.latest(vehicle, fields).catch(warn);
  if (!source || !latest) return;
  // The newest sample tells only of the last burn. What was recorded in the rests tells of those before it.
  for (const rest of listUnseenRests(incident?.sequence, latest.generatedAt)) {
    const frame = await recallBurnReadings(source, vehicle, rest).catch(warn);
    if (frame) await submitToIncident(services, { type: "applyTelemetry", incidentId, frame });
  }
  await submitToIncident(services, { type: "applyTelemetry", incidentId, frame: latest });
}

/** The commands that no ground system should have heard of: those that wait, and the undos that are not needed yet. */
const listUnrequested = (sequence: Sequence, now: Instant): Command[] => [
  ...sequence.commands.filter(({ status }) => status === "waiting"),
  ...stepsOf(sequence).flatMap((step) =>
    undoOf(sequence, step) ? [] : (createUndo(step, sequence.proposal.plan, now) ?? []),
  ),
];

/** Names a command that the ground system has, although the store holds no intent to send it. */
export async function findUnrecordedCommand(
  services: Needs,
  incidentId: string,
): Promise<string | undefined> {
  const unrequested = () =>
    loadOutgoing(services, incidentId, (sequence) => listUnrequested(sequence, services.now()));
  for (const one of await unrequested()) {
    const found = await linkOf(services, one.vehicle)?.lookUp(one.vehicle, { ...one, since: services.now() });
    if (!found || found.status === "unknown") continue;
    // Another process may have sent it just now.
    if ((await unrequested()).some(({ key }) => key === one.key))
      return `the ground system has ${incidentId}'s ${one.name} command, which it shows as unsent`;
  }
  return undefined;
}

/** Moves an incident's sequence on, as far as the time, the ground system and the telemetry allow. */
export async function sendCommands(services: Needs, incidentId: string): Promise<Instant | undefined> {
  const incident = (await loadIncidentContext(services, incidentId))?.incident;
  if (incident?.sequence?.manual && telemetryFor(services, incident.vehicle)) {
    await observe(services, incident.vehicle, incidentId);
    return observingAt(incident, services.now(), services.now() + LOOK_EVERY);
  }
  const link = incident && linkOf(services, incident.vehicle);
  if (!link) return undefined;

  const active = await loadOutgoing(services, incidentId);
  for (const one of active) {
    if (one.status === "waiting") await send(services, link, one);
    else if (isInFlight(one) && !one.claimedBy) await follow(services, link, one);
  }
  if (readingsAwaited(incident.sequence).length > 0) await observe(services, incident.vehicle, incidentId);
  const lookAt = services.now() + LOOK_EVERY;
  const nextAt = nextCommandingAt(incident, services.now(), lookAt);
  return link.acknowledges && active.some(isInFlight) ? Math.min(lookAt, nextAt ?? lookAt) : nextAt;
}
