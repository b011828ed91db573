import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { DAY, type Instant } from "../../physics/time.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { formatProbability, formatSpeed, formatUtc } from "../../policy/figures.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import { type Channel, channelsOf } from "../../policy/fleet/channels.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import type { Incident, VehicleState } from "../../policy/incident/incident.ts";
import { heldBurns } from "../../policy/procedure/sequence.ts";
import { type ChannelReading, describeAge, describeReading } from "./channels.ts";
import { eventFact, type FactualAnswer, keepPresent, vehicleFact } from "./fact.ts";

/** What a question about the fleet can reach. Nothing here stores or sends anything. */
export interface FleetContext {
  now: Instant;
  fleet: Fleet;
  listOpen(): Promise<IncidentContext[]>;
  /** The latest incidents that are like this one and came before it, newest first. */
  listEarlier(incident: Incident): Promise<Incident[]>;
  /** The latest incidents of some vehicles whose topic has all these words, newest first. */
  search(vehicles: Vehicle[], words: string[]): Promise<Incident[]>;
  stateOf(vehicle: Vehicle): Promise<VehicleState>;
  readLatest(vehicle: Vehicle, channel: string): Promise<ChannelReading | undefined>;
  /** The card's own words for what an incident is about, where it stands and what came of it. */
  nameTopic(incident: Incident): string;
  writeStatus(context: IncidentContext): string;
  tellStory(incident: Incident): Promise<string>;
}

const count = (number: number, one: string, many: string): string =>
  number === 1 ? `1 ${one}` : `${number} ${many}`;

const MOST_NAMED = 12;

function listNames(vehicles: Vehicle[]): string {
  const names = vehicles.slice(0, MOST_NAMED).map(({ name }) => name);
  const more = vehicles.length - names.length;
  return new Intl.ListFormat("en-GB").format(more > 0 ? [...names, `${more} more`] : names);
}

/** Its topic is somebody else's text, so all that a model should know of it goes in the label. */
function openIncidentFact(source: FleetContext, context: IncidentContext): Fact {
  const { incident, now } = context;
  const assessment = governingAssessment(incident);
  const predicted = approachOf(incident)?.predatesBurn && approachOf(incident)?.flown?.predicted;
  const afterBurn = predicted
    ? ` before our burn and predicted ${formatProbability(predicted.pc)} after it`
    : "";
  const summary = assessment
    ? `${assessment.level}, Pc ${formatProbability(assessment.risk.pc)}${afterBurn}, closest approach ${formatUtc(assessment.tca, now)}`
    : `${incident.kind.replaceAll("_", " ")}, since ${formatUtc(incident.openedAt, now)}`;
  const value = `${source.nameTopic(incident)}. ${source.writeStatus(context)}`;
  return eventFact(incident.id, `${incident.id} (${summary})`, value, { fromOutside: true });
}

async function listOpenOn(source: FleetContext, vehicles: Vehicle[]): Promise<IncidentContext[]> {
  const isWholeFleet = vehicles.length === source.fleet.vehicles.length;
  const names = new Set(vehicles.map(({ name }) => name));
  return (await source.listOpen()).filter(({ vehicle }) => isWholeFleet || names.has(vehicle?.name ?? ""));
}

const whereOf = ({ fleet }: FleetContext, vehicles: Vehicle[]): string =>
  vehicles.length < fleet.vehicles.length ? ` on ${listNames(vehicles)}` : "";

export async function answerWhatIsOpen(source: FleetContext, vehicles: Vehicle[]): Promise<FactualAnswer> {
  const open = (await listOpenOn(source, vehicles)).filter(({ incident }) => incident.announced);
  const subject = open.length === 0 ? "No incident is" : count(open.length, "incident is", "incidents are");
  return {
    lead: `${subject} open${whereOf(source, vehicles)}.`,
    facts: open.map((context) => openIncidentFact(source, context)),
  };
}

/** An approach of unknown risk is listed too, since it may be red. */
export async function answerWhatIsRed(source: FleetContext, vehicles: Vehicle[]): Promise<FactualAnswer> {
  const open = await listOpenOn(source, vehicles);
  const approaches = open
    .flatMap((context) => {
      const assessment = governingAssessment(context.incident);
      return assessment ? [{ context, ...assessment }] : [];
    })
    .filter(({ tca }) => source.now <= tca && tca <= source.now + 7 * DAY)
    .sort((a, b) => a.tca - b.tca);
  const [red = [], unknown = [], yellow = []] = ["red", "unknown", "yellow"].map((wanted) =>
    approaches.filter(({ level }) => level === wanted),
  );
  const burned = red.filter(({ context }) => approachOf(context.incident)?.predatesBurn).length;
  const faults = open.filter(({ incident }) => faultOf(incident) && incident.announced).length;
  const subject =
    red.length === 0 ? "No known approach is" : count(red.length, "approach is", "approaches are");
  return {
    lead: keepPresent([
      `${subject} red${whereOf(source, vehicles)} in the next 7 days.`,
      burned && `For ${burned}, the latest message is from before our burn.`,
      unknown.length && `The risk of ${count(unknown.length, "approach", "approaches")} is unknown.`,
      yellow.length && `${count(yellow.length, "is", "are")} yellow.`,
      faults && `${count(faults, "fault is", "faults are")} open.`,
    ]).join(" "),
    facts: [...red, ...unknown].map(({ context }) => openIncidentFact(source, context)),
  };
}

const SAFE_MODE = /safe[\s_-]?(?:mode|hold)/i;

/** The reading that means safe mode: what the vehicle's own command for it waits for, or else a flag of that name. */
function findSafeModeSign(vehicle: Vehicle): { field: string; equals: number } | undefined {
  const doneWhen = vehicle.actions.enter_safe_mode?.steps.at(-1)?.doneWhen;
  if (doneWhen?.equals !== undefined) return { field: doneWhen.field, equals: Number(doneWhen.equals) };
  const channel = channelsOf(vehicle).find(
    ({ name, says, flag }) =>
      (flag && /^(?:in )?safe[ -]?(?:mode|hold)$/i.test(says)) ||
      /^(?:in_?)?safe_?(?:mode|hold)$/i.test(name),
  );
  return channel && { field: channel.name, equals: 1 };
}

async function readSafeMode(source: FleetContext, vehicle: Vehicle, open: IncidentContext[]) {
  const sign = findSafeModeSign(vehicle);
  const reading = sign && (await source.readLatest(vehicle, sign.field));
  const reported = open.find(
    (one) =>
      one.vehicle?.name === vehicle.name &&
      faultOf(one.incident) &&
      SAFE_MODE.test(source.nameTopic(one.incident)),
  );
  const state = reading ? (reading.value === sign.equals ? "yes" : "no") : "unknown";
  const basis = reading
    ? describeAge(reading.at, source.now)
    : `since ${sign ? "telemetry has no recent reading" : "no channel says"}`;
  const value = `${state}, ${basis}${reported ? `; ${reported.incident.id} is open about safe mode` : ""}`;
  const fact = vehicleFact(`safe_mode_${vehicle.name}`, `${vehicle.name} in safe mode`, value);
  return { vehicle, state: state === "unknown" && reported ? "reported" : state, fact };
}

export async function answerSafeMode(source: FleetContext, vehicles: Vehicle[]): Promise<FactualAnswer> {
  const open = await source.listOpen();
  const all = await Promise.all(vehicles.map((vehicle) => readSafeMode(source, vehicle, open)));
  const [yes = [], reported = [], unknown = [], no = []] = ["yes", "reported", "unknown", "no"].map(
    (wanted) => all.filter(({ state }) => state === wanted),
  );
  const names = (some: typeof all) => listNames(some.map(({ vehicle }) => vehicle));
  const are = (some: typeof all) => `${names(some)} ${some.length === 1 ? "is" : "are"}`;
  const isClear = no.length === source.fleet.vehicles.length;
  return {
    lead: keepPresent([
      yes.length && `${are(yes)} in safe mode.`,
      reported.length && `${are(reported)} reported in safe mode, which telemetry cannot confirm.`,
      unknown.length && `Whether ${are(unknown)} in safe mode is unknown.`,
      no.length &&
        (isClear ? "No vehicle was in safe mode when last heard." : `${are(no)} not in safe mode.`),
    ]).join(" "),
    facts: [...yes, ...reported, ...unknown, ...no].map(({ fact }) => fact),
  };
}

async function readDeltaV(source: FleetContext, vehicle: Vehicle) {
  const { propulsion, actions } = vehicle;
  if (!propulsion) return { vehicle, leftMps: Number.POSITIVE_INFINITY, says: "no propulsion" };
  const { ledger, incidents } = await source.stateOf(vehicle);
  const leftMps = Math.max(0, propulsion.budgetMps - ledger.spentMps);
  const heldMps = totalDeltaVMps(incidents.flatMap(({ sequence }) => heldBurns(sequence)));
  const reserveMps = actions[BURN]?.standing?.reserveMps;
  const leak = incidents.find((incident) => faultOf(incident)?.finding?.propulsion);
  const says = keepPresent([
    `${formatSpeed(leftMps)} left of ${formatSpeed(propulsion.budgetMps)}`,
    heldMps && `${formatSpeed(heldMps)} of that is for burns that are authorised`,
    reserveMps && `the reserve is ${formatSpeed(reserveMps)}`,
    propulsion.status !== "working" && `⚠ its propulsion's status is “${propulsion.status}”`,
    leak && `⚠ that counts burns only, and propulsion incident ${leak.id} is open`,
  ]).join("; ");
  return { vehicle, leftMps, says };
}

/** The vehicle with the least comes first. */
export async function answerDeltaV(source: FleetContext, vehicles: Vehicle[]): Promise<FactualAnswer> {
  const all = await Promise.all(vehicles.map((vehicle) => readDeltaV(source, vehicle)));
  const [least] = all.sort((a, b) => a.leftMps - b.leftMps || 0);
  if (least && all.length === 1) return { lead: `${least.vehicle.name} has ${least.says}.`, facts: [] };
  return {
    lead: least?.vehicle.propulsion
      ? `${least.vehicle.name} has the least delta-v left, ${formatSpeed(least.leftMps)}.`
      : "None of them has propulsion.",
    facts: all.map(({ vehicle: { name }, says }) => vehicleFact(`delta_v_${name}`, name, says)),
  };
}

const MOST_STORIES = 5;

async function answerWithStories(
  source: FleetContext,
  found: Incident[],
  none: string,
): Promise<FactualAnswer> {
  const [latest] = found;
  if (!latest) return { lead: none, facts: [] };
  const stories = found
    .slice(0, MOST_STORIES)
    .map(async (one) =>
      eventFact(
        `earlier_${one.id}`,
        one.closedAt === undefined ? "Still open" : "Earlier",
        await source.tellStory(one),
      ),
    );
  return {
    lead: `Yes, most recently on ${latest.vehicle} at ${formatUtc(latest.openedAt, source.now)}.`,
    facts: await Promise.all(stories),
  };
}

export async function answerHappenedBefore(source: FleetContext, incident: Incident): Promise<FactualAnswer> {
  const like = approachOf(incident) ? "with this object" : "like this one";
  return answerWithStories(
    source,
    await source.listEarlier(incident),
    `No: Gonogo finds no earlier incident ${like}.`,
  );
}

export async function answerSearch(
  source: FleetContext,
  vehicles: Vehicle[],
  words: string[],
): Promise<FactualAnswer> {
  const none = `Gonogo finds no recent incident${whereOf(source, vehicles)} with those words in its title.`;
  return answerWithStories(source, await source.search(vehicles, words), none);
}

export async function readChannelFact(
  source: FleetContext,
  vehicle: Vehicle,
  channel: Channel,
): Promise<Fact> {
  const reading = await source.readLatest(vehicle, channel.name);
  return eventFact(
    `${vehicle.name}_${channel.name}`,
    `${vehicle.name}, ${channel.says}`,
    describeReading(channel, reading, source.now),
  );
}
