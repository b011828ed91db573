import { createHash } from "node:crypto";
import { type Cdm, readCdms } from "../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../physics/formats/cdm/conjunction.ts";
import type { Conjunction } from "../physics/probability/conjunction.ts";
import { levelOf } from "../physics/probability/risk.ts";
import type { ScreeningHit } from "../physics/screening/fleet-screen.ts";
import { MINUTE } from "../physics/time.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { objectType } from "../policy/conjunction/assessment.ts";
import { addKnownBurns, listFlownBurns } from "../policy/conjunction/earlier-burns.ts";
import { formatUtc } from "../policy/figures.ts";
import { findOurVehicle, radiusFor } from "../policy/fleet/our-vehicle.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import { compareWithOurs } from "./ephemerides.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, submit } from "./submit.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "cdms">;

const sha256 = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** A CDM's content without its formatting, so that the same CDM in another format counts as a repeat. */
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
  warning: CdmAssessment;
}

type Unassessed = Omit<CdmAssessment, "risk" | "level" | "notable" | "receivedAt">;

/** The other object as its source has it, filled in from the satellite catalogue. */
function addCatalogFacts(
  { feeds }: Pick<Services, "feeds">,
  other: CdmAssessment["other"],
): CdmAssessment["other"] {
  if (typeof other.id !== "number") return { ...other, type: objectType(other, undefined) };
  return {
    ...other,
    type: objectType(other, feeds?.typeOf(other.id)),
    operational: feeds?.operational(other.id),
  };
}

async function submitAssessment(
  services: Needs,
  ours: { id: number | string; name: string; inFleet: boolean },
  given: Unassessed,
  risk: CdmAssessment["risk"],
  source: string,
): Promise<Received> {
  const level = levelOf(risk, services.fleet.risk);
  const originatorSaysRed = level !== "red" && (given.originatorPc ?? 0) >= services.fleet.risk.red;
  const deservesCard =
    !ours.inFleet ||
    level !== "green" ||
    originatorSaysRed ||
    (risk.diluted && !risk.assumed && risk.maxPc >= services.fleet.risk.red);
  const warning = {
    ...given,
    other: addCatalogFacts(services, given.other),
    risk,
    level,
    ...(originatorSaysRed && { originatorSaysRed }),
    notable: deservesCard && !given.whatIf,
    receivedAt: services.now(),
  };
  await services.cdms.save(warning.id, source);

  const subject = [ours.id, warning.other.id].sort().join(":");
  const logId = ours.inFleet ? ours.name : `unknown:${subject}`;
  const { incidentId } = await submit(
    services,
    logId,
    { type: "receiveCdm", vehicle: ours.name, subject, warning },
    { subject },
  );
  if (!incidentId) throw new Error("A warning always belongs to an incident");
  return { incidentId, warning };
}

/** The risk with the avoidance burns that a message predates, if they make it red: they were planned without it. */
async function assessWithBurns(
  services: Needs,
  vehicle: Vehicle,
  given: Unassessed,
  conjunction: Conjunction,
): Promise<CdmAssessment["risk"] | undefined> {
  const { ledger } = await services.logs.state(vehicle.name);
  const burns = listFlownBurns(ledger, { ...given, receivedAt: services.now() });
  if (!burns.some(({ isAdded }) => isAdded)) return undefined;
  const risk = await services.physics.assess(addKnownBurns(conjunction, burns));
  return levelOf(risk, services.fleet.risk) === "red" ? risk : undefined;
}

async function receiveCdm(services: Needs, cdm: Cdm, distrust: string | undefined): Promise<Received> {
  const ours = findOurVehicle(services.fleet, cdm);
  const index = ours?.index ?? (cdm.messageFor === cdm.objects[1].name ? 1 : 0);
  const own = cdm.objects[index];
  const { id, name, type, manoeuvrable, operator, body, ephemeris } = cdm.objects[index === 0 ? 1 : 0];
  const { hbrM, source: hbrSource } = radiusFor(services.fleet, ours?.vehicle, cdm, index);
  const conjunction = conjunctionOf(cdm, index, hbrM);
  const risk = await services.physics.assess(conjunction);
  const { messageId, originator, createdAt, tca, originatorPc } = cdm;
  const tested = [own.ephemeris, ephemeris].find((one) => one?.whatIf);
  // A what-if holds a burn that our ephemeris does not.
  const comparison =
    ours && !own.ephemeris?.whatIf ? await compareWithOurs(services, ours.vehicle, own, tca) : undefined;
  const given: Unassessed = {
    // The same CDM from an authenticated sender is not a repeat, because it is trusted where the first was not.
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
    ...(comparison && { comparison }),
    lastObservedFrom: own.lastObservedFrom,
    distrust: distrust ?? (risk.doubt && "its Pc is in doubt"),
  };
  const isRed = levelOf(risk, services.fleet.risk) === "red";
  const raised =
    ours && !isRed ? await assessWithBurns(services, ours.vehicle, given, conjunction) : undefined;
  return submitAssessment(
    services,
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
export async function receiveCdms(services: Needs, text: string, distrust?: string): Promise<Received[]> {
  const received = [];
  for (const cdm of readCdms(text)) received.push(await receiveCdm(services, cdm, distrust));
  return received;
}

/** Takes in an approach that the scheduled screen found. */
export async function receiveHit(
  services: Needs,
  vehicle: Vehicle,
  { other, conjunction, elementsEpoch, ourEpoch }: ScreeningHit,
): Promise<Received> {
  const { tca, hbrM } = conjunction;
  const given: Unassessed = {
    id: sha256([vehicle.catalogId, other.id, elementsEpoch, ourEpoch, Math.round(tca / MINUTE)]),
    messageId: `Element sets of ${formatUtc(elementsEpoch)}`,
    originator: "the scheduled screen",
    createdAt: services.now(),
    tca,
    hbrM,
    hbrSource: "assumed",
    ourIndex: 0,
    other: { ...other, type: "unknown", manoeuvrable: "unknown" },
    lastObservedFrom: ourEpoch,
    ...(services.feeds?.kp() === undefined && { kpUnknown: true }),
    distrust: "it rests on element sets and an assumed covariance",
  };
  const risk = { ...(await services.physics.assess(conjunction)), assumed: true };
  return submitAssessment(
    services,
    { id: vehicle.catalogId, name: vehicle.name, inFleet: true },
    given,
    risk,
    JSON.stringify(conjunction),
  );
}

/** The geometry that a warning was assessed on. */
export async function conjunctionIn(
  services: Pick<Services, "cdms">,
  warning: CdmAssessment,
): Promise<Conjunction> {
  const source = await services.cdms.find(warning.id);
  if (source && warning.risk.assumed) return JSON.parse(source);
  const [cdm] = source ? readCdms(source) : [];
  if (!cdm) throw new Error(`The message ${warning.id} is not in the store`);
  return conjunctionOf(cdm, warning.ourIndex, warning.hbrM);
}
