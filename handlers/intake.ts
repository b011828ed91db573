import { createHash } from "node:crypto";
import { type Conjunction, conjunctionOf } from "../physics/conjunction/conjunction.ts";
import { levelOf } from "../physics/conjunction/risk.ts";
import { type Cdm, readCdms } from "../physics/formats/cdm.ts";
import type { Hit } from "../physics/screening/watch.ts";
import { MINUTE } from "../physics/time.ts";
import { utc } from "../policy/figures.ts";
import { findOurs, radiusFor } from "../policy/fleet/ours.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import { addKnownBurns, listFlownBurns } from "../policy/incident/earlier-burns.ts";
import { objectType } from "../policy/incident/object-type.ts";
import type { Warning } from "../policy/incident/warning.ts";
import type { Desk } from "./ports.ts";
import { submit } from "./submit.ts";

const sha256 = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** What a message says and not how it is spelled, so that the same message in another format is a repeat. */
function saidBy({ originator, messageId, createdAt, tca, hbrM, objects }: Cdm): unknown[] {
  return [
    originator,
    messageId,
    createdAt,
    tca,
    hbrM,
    objects.map(({ id, radiusM, body }) => [id, radiusM, body]),
    ...objects.flatMap(({ ephemeris }) => ephemeris?.name ?? []),
  ];
}

export interface Received {
  incidentId: string;
  warning: Warning;
}

type Unassessed = Omit<Warning, "risk" | "level" | "notable" | "receivedAt">;

/** The other object as its source has it, filled in from the satellite catalogue. */
function described({ feeds }: Desk, other: Warning["other"]): Warning["other"] {
  if (typeof other.id !== "number") return { ...other, type: objectType(other, undefined) };
  return {
    ...other,
    type: objectType(other, feeds?.typeOf(other.id)),
    operational: feeds?.operational(other.id),
  };
}

async function warn(
  desk: Desk,
  ours: { id: number | string; name: string; inFleet: boolean },
  given: Unassessed,
  risk: Warning["risk"],
  source: string,
): Promise<Received> {
  const level = levelOf(risk, desk.fleet.risk);
  const originatorSaysRed = level !== "red" && (given.originatorPc ?? 0) >= desk.fleet.risk.red;
  const deservesCard =
    !ours.inFleet ||
    level !== "green" ||
    originatorSaysRed ||
    (risk.diluted && !risk.assumed && risk.maxPc >= desk.fleet.risk.red);
  const warning = {
    ...given,
    other: described(desk, given.other),
    risk,
    level,
    ...(originatorSaysRed && { originatorSaysRed }),
    notable: deservesCard && !given.whatIf,
    receivedAt: desk.now(),
  };
  await desk.messages.keep(warning.id, source);

  const subject = [ours.id, warning.other.id].sort().join(":");
  const logId = ours.inFleet ? ours.name : `unknown:${subject}`;
  const { incidentId } = await submit(
    desk,
    logId,
    { type: "warn", vehicle: ours.name, subject, warning },
    { subject },
  );
  if (!incidentId) throw new Error("A warning always belongs to an incident");
  return { incidentId, warning };
}

/** The risk with the avoidance burns that a message predates, if they make it red: they were planned without it. */
async function assessWithBurns(
  desk: Desk,
  vehicle: Vehicle,
  given: Unassessed,
  conjunction: Conjunction,
): Promise<Warning["risk"] | undefined> {
  const { ledger } = await desk.logs.state(vehicle.name);
  const burns = listFlownBurns(ledger, { ...given, receivedAt: desk.now() });
  if (!burns.some(({ isAdded }) => isAdded)) return undefined;
  const risk = await desk.physics.assess(addKnownBurns(conjunction, burns));
  return levelOf(risk, desk.fleet.risk) === "red" ? risk : undefined;
}

async function receiveCdm(desk: Desk, cdm: Cdm, distrust: string | undefined): Promise<Received> {
  const ours = findOurs(desk.fleet, cdm);
  const index = ours?.index ?? (cdm.messageFor === cdm.objects[1].name ? 1 : 0);
  const own = cdm.objects[index];
  const { id, name, type, manoeuvrable, operator, body, ephemeris } = cdm.objects[index === 0 ? 1 : 0];
  const { hbrM, source: hbrSource } = radiusFor(desk.fleet, ours?.vehicle, cdm, index);
  const conjunction = conjunctionOf(cdm, index, hbrM);
  const risk = await desk.physics.assess(conjunction);
  const { messageId, originator, createdAt, tca, originatorPc } = cdm;
  const tested = [own.ephemeris, ephemeris].find((one) => one?.whatIf);
  const given: Unassessed = {
    // The same message from a better source is not a repeat: it counts for more.
    id: sha256([...saidBy(cdm), distrust]),
    messageId,
    originator,
    createdAt,
    tca,
    originatorPc,
    hbrM,
    hbrSource,
    ourIndex: index,
    other: { id, name, type, manoeuvrable, operator },
    otherState: { positionM: body.positionM, velocityMps: body.velocityMps },
    ephemerides: { ours: !!own.ephemeris, theirs: !!ephemeris },
    whatIf: tested && { ours: tested === own.ephemeris, name: tested.name },
    lastObservedFrom: own.lastObservedFrom,
    distrust: distrust ?? (risk.doubt && "its Pc is in doubt"),
  };
  const isRed = levelOf(risk, desk.fleet.risk) === "red";
  const raised = ours && !isRed ? await assessWithBurns(desk, ours.vehicle, given, conjunction) : undefined;
  return warn(
    desk,
    { id: own.id, name: ours?.vehicle.name ?? own.name, inFleet: !!ours },
    given,
    raised ?? risk,
    cdm.text,
  );
}

/**
 * Takes in every message of a text. If one is damaged this throws `CdmError`, and none is taken.
 * `distrust` says why, if the sender was not authenticated.
 */
export async function receiveCdms(desk: Desk, text: string, distrust?: string): Promise<Received[]> {
  const received = [];
  for (const cdm of readCdms(text)) received.push(await receiveCdm(desk, cdm, distrust));
  return received;
}

/** Takes in an approach that the scheduled screen found. */
export async function receiveHit(
  desk: Desk,
  vehicle: Vehicle,
  { other, conjunction, elementsEpoch, ourEpoch }: Hit,
): Promise<Received> {
  const { tca, hbrM } = conjunction;
  const given: Unassessed = {
    id: sha256([vehicle.catalogId, other.id, elementsEpoch, ourEpoch, Math.round(tca / MINUTE)]),
    messageId: `Element sets of ${utc(elementsEpoch)}`,
    originator: "the scheduled screen",
    createdAt: desk.now(),
    tca,
    hbrM,
    hbrSource: "assumed",
    ourIndex: 0,
    other: { ...other, type: "unknown", manoeuvrable: "unknown" },
    lastObservedFrom: ourEpoch,
    distrust: "it rests on element sets and an assumed covariance",
  };
  const risk = { ...(await desk.physics.assess(conjunction)), assumed: true };
  return warn(
    desk,
    { id: vehicle.catalogId, name: vehicle.name, inFleet: true },
    given,
    risk,
    JSON.stringify(conjunction),
  );
}

/** The geometry that a warning was assessed on. */
export async function conjunctionIn(desk: Desk, warning: Warning): Promise<Conjunction> {
  const source = await desk.messages.find(warning.id);
  if (source && warning.risk.assumed) return JSON.parse(source);
  const [cdm] = source ? readCdms(source) : [];
  if (!cdm) throw new Error(`The message ${warning.id} is not in the store`);
  return conjunctionOf(cdm, warning.ourIndex, warning.hbrM);
}
