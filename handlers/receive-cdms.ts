import { createHash } from "node:crypto";
import { applyBurns } from "../physics/avoidance/burn.ts";
import { type Cdm, readCdms } from "../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../physics/formats/cdm/conjunction.ts";
import type { Conjunction } from "../physics/probability/conjunction.ts";
import { levelOf } from "../physics/probability/risk.ts";
import type { ScreeningHit } from "../physics/screening/fleet-screen.ts";
import { MINUTE } from "../physics/time.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { objectType } from "../policy/conjunction/assessment.ts";
import { listBurnsToAdd } from "../policy/conjunction/earlier-burns.ts";
import { markAsHolding, markAsMover } from "../policy/conjunction/own-pair.ts";
import { formatUtc } from "../policy/figures.ts";
import { findOurVehicle, radiusFor } from "../policy/fleet/our-vehicle.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import { compareWithOurs } from "./ephemerides.ts";
import { findMover, type PairServices } from "./own-pair.ts";
import type { Services } from "./ports/services.ts";
import { fileUnderCandidate } from "./provider-screening.ts";
import { submit } from "./submit.ts";

type Needs = PairServices;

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

interface Received {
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

/** A message as one of its objects sees it. That object has no `vehicle` if it is not in the fleet. */
interface Side {
  id: number | string;
  name: string;
  vehicle?: Vehicle;
  warning: CdmAssessment;
}

async function storeAssessment(
  services: Needs,
  ours: Omit<Side, "warning">,
  given: Unassessed,
  risk: CdmAssessment["risk"],
  source: string,
): Promise<Side> {
  const level = levelOf(risk, services.fleet.risk);
  const originatorSaysRed = level !== "red" && (given.originatorPc ?? 0) >= services.fleet.risk.red;
  const deservesCard =
    !ours.vehicle ||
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
  return { ...ours, warning };
}

const subjectOf = ({ id, warning }: Side): string => [id, warning.other.id].sort().join(":");

async function submitSide(services: Needs, side: Side): Promise<Received> {
  const { name, vehicle, warning } = side;
  const subject = subjectOf(side);
  const { incidentId } = await submit(
    services,
    vehicle ? name : `unknown:${subject}`,
    { type: "receiveCdm", vehicle: name, subject, warning },
    { subject },
  );
  if (!incidentId) throw new Error("A warning always belongs to an incident");
  if (vehicle) await fileUnderCandidate(services, vehicle, warning);
  return { incidentId, warning };
}

/** A message about two of our own vehicles goes into both their logs, and only the one that moves gets a card. */
async function submitSides(services: Needs, first: Side, second: Side | undefined): Promise<Received> {
  if (!first.vehicle || !second?.vehicle) return submitSide(services, first);
  const { catalogId, why } = await findMover(
    services,
    [
      { ...first, vehicle: first.vehicle },
      { ...second, vehicle: second.vehicle },
    ],
    subjectOf(first),
  );
  const [mover, holder] = second.vehicle.catalogId === catalogId ? [second, first] : [first, second];
  const received = await submitSide(services, {
    ...mover,
    warning: markAsMover(mover.warning, holder.warning, holder.name, why),
  });
  await submitSide(services, { ...holder, warning: markAsHolding(holder.warning, mover.name) });
  return received;
}

const findPartner = (
  { fleet }: Needs,
  vehicle: Vehicle | undefined,
  otherId: number | string,
): Vehicle | undefined =>
  vehicle && fleet.vehicles.find((one) => one !== vehicle && one.catalogId === otherId);

/** The risk with our burns that a message predates, if it is red with them: they were planned without it. */
async function assessWithBurns(
  services: Needs,
  vehicle: Vehicle,
  given: Unassessed,
  conjunction: Conjunction,
  isRed: boolean,
): Promise<CdmAssessment["risk"] | undefined> {
  const state = await services.logs.state(vehicle.name);
  const burns = listBurnsToAdd(state, { ...given, receivedAt: services.now() }, isRed);
  if (burns.length === 0) return undefined;
  const risk = await services.physics.assess(applyBurns(conjunction, burns));
  return levelOf(risk, services.fleet.risk) === "red" ? risk : undefined;
}

async function assessCdm(
  services: Needs,
  cdm: Cdm,
  { vehicle, index }: { vehicle?: Vehicle; index: 0 | 1 },
  { hbrM, source: hbrSource }: ReturnType<typeof radiusFor>,
  distrust: string | undefined,
): Promise<Side> {
  const own = cdm.objects[index];
  const { id, name, type, manoeuvrable, operator, body, ephemeris } = cdm.objects[index === 0 ? 1 : 0];
  const conjunction = conjunctionOf(cdm, index, hbrM);
  const risk = await services.physics.assess(conjunction);
  const { messageId, originator, createdAt, tca, originatorPc } = cdm;
  const tested = [own.ephemeris, ephemeris].find((one) => one?.whatIf);
  // A what-if holds a burn that our ephemeris does not.
  const comparison =
    vehicle && !own.ephemeris?.whatIf ? await compareWithOurs(services, vehicle, own, tca) : undefined;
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
  const withBurns = vehicle && (await assessWithBurns(services, vehicle, given, conjunction, isRed));
  return storeAssessment(
    services,
    { id: own.id, name: vehicle?.name ?? own.name, vehicle },
    { ...given, ...(withBurns && { isRedWithBurns: true }) },
    isRed ? risk : (withBurns ?? risk),
    cdm.text,
  );
}

async function receiveCdm(services: Needs, cdm: Cdm, distrust: string | undefined): Promise<Received> {
  const { fleet } = services;
  const ours = findOurVehicle(fleet, cdm);
  const index = ours?.index ?? (cdm.messageFor === cdm.objects[1].name ? 1 : 0);
  const otherIndex = index === 0 ? 1 : 0;
  const partner = findPartner(services, ours?.vehicle, cdm.objects[otherIndex].id);
  // Two of our own take one radius, so that they agree on the risk.
  const [own, partners] = [
    radiusFor(fleet, ours?.vehicle, cdm, index),
    partner && radiusFor(fleet, partner, cdm, otherIndex),
  ];
  const radius = partners && partners.hbrM > own.hbrM ? partners : own;
  return submitSides(
    services,
    await assessCdm(services, cdm, { vehicle: ours?.vehicle, index }, radius, distrust),
    partner && (await assessCdm(services, cdm, { vehicle: partner, index: otherIndex }, radius, distrust)),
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

async function assessHit(
  services: Needs,
  vehicle: Vehicle,
  { other, conjunction, elementsEpoch, ourEpoch }: ScreeningHit,
): Promise<Side> {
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
  return storeAssessment(
    services,
    { id: vehicle.catalogId, name: vehicle.name, vehicle },
    given,
    risk,
    JSON.stringify(conjunction),
  );
}

/** Takes in an approach that the scheduled screen found. */
export async function receiveHit(services: Needs, vehicle: Vehicle, hit: ScreeningHit): Promise<Received> {
  const { conjunction, other, elementsEpoch, ourEpoch } = hit;
  const partner = findPartner(services, vehicle, other.id);
  const reversed = {
    ...hit,
    other: { id: vehicle.catalogId, name: vehicle.name },
    conjunction: { ...conjunction, ours: conjunction.other, other: conjunction.ours },
    elementsEpoch: ourEpoch,
    ourEpoch: elementsEpoch,
  };
  return submitSides(
    services,
    await assessHit(services, vehicle, hit),
    partner && (await assessHit(services, partner, reversed)),
  );
}
