import type { ReferenceFrame } from "../../orbit/frames.ts";
import { EARTH_RADIUS_M } from "../../orbit/frames.ts";
import type { Body } from "../../probability/conjunction.ts";
import type { Instant } from "../../time.ts";
import { catalogId } from "../element-set.ts";
import { quoted } from "../text.ts";
import {
  type CdmField,
  type CdmSection,
  commented,
  METRES,
  numberOf,
  optional,
  readTime,
  refuse,
  required,
} from "./fields.ts";
import { readBody, readFrame } from "./state-and-covariance.ts";

export interface CdmObject {
  /** The catalogue number, or the designator's text when it isn't one. */
  id: number | string;
  name: string;
  /** From the message, or else from the name. */
  type: "payload" | "rocket body" | "debris" | "unknown";
  manoeuvrable: "yes" | "no" | "unknown";
  /** As given. CSpOC puts a link to its directory in place of the email and the phone. */
  operator?: { organization?: string; email?: string; phone?: string };
  radiusM?: number;
  /** The covariance is a placeholder, not the result of tracking. */
  defaultCovariance: boolean;
  /** The last observation behind this state was made no earlier than this. */
  lastObservedFrom?: Instant;
  /** The operator's ephemeris that was screened. Without one, the trajectory is the originator's own, from its catalogue. */
  ephemeris?: {
    name: string;
    /** It is a trajectory that the operator is only considering, not the one that will be flown. */
    whatIf: boolean;
  };
  /** The mean rate at which drag was measured to take energy from the orbit (SEDR), if it is above zero. */
  energyLossWPerKg?: number;
  /** The frame that the message gave its state in. */
  frame: ReferenceFrame;
  body: Body;
}

/** Longer than any tether flown or planned for low orbit. */
export const MAX_RADIUS_M = 100_000;

/** An orbit that loses energy this fast re-enters within hours. */
const MAX_ENERGY_LOSS_W_PER_KG = 100;

export function readObject(section: CdmSection, tca: Instant): CdmObject {
  const label = optional(section, "OBJECT");
  if (label && label.value.toUpperCase() !== section.name)
    refuse(label, `should be ${section.name}, not ${quoted(label.value)}`);
  const designator = required(section, "OBJECT_DESIGNATOR").value;
  const name = optional(section, "OBJECT_NAME")?.value ?? designator;
  const body = readBody(section, tca);
  const operator = readOperator(section);
  const radiusM =
    readOwnRadius(optional(section, "HBR")) ??
    readOwnRadius(commented(section.comments, "EXCLUSION_VOLUME_RADIUS")) ??
    readOwnRadius(commented(section.comments, "OPERATOR_HARD_BODY_RADIUS"));
  const lastObserved = optional(section, "TIME_LASTOB_START");
  const ephemeris = readEphemeris(section);
  const energyLossWPerKg = readEnergyLoss(section);
  return {
    id: catalogId(designator) ?? designator,
    name,
    type: typeOf(word(section, "OBJECT_TYPE")),
    manoeuvrable: manoeuvrabilityOf(word(section, "MANEUVERABLE")),
    ...(operator && { operator }),
    ...(radiusM && { radiusM }),
    defaultCovariance: word(section, "COVARIANCE_METHOD") === "default" || isEarthSized(body),
    ...(lastObserved && { lastObservedFrom: readTime(section, lastObserved.key) }),
    ...(ephemeris && { ephemeris }),
    ...(energyLossWPerKg && { energyLossWPerKg }),
    frame: readFrame(section),
    body,
  };
}

/** Only a drag plan needs it, so a figure that cannot be used counts as absent and does not cost the warning. */
function readEnergyLoss(section: CdmSection): number | undefined {
  const field = optional(section, "SEDR");
  try {
    const wPerKg = field ? numberOf(field, [["w/kg", 1]]) : 0;
    return wPerKg > 0 && wPerKg < MAX_ENERGY_LOSS_W_PER_KG ? wPerKg : undefined;
  } catch {
    return undefined;
  }
}

function readEphemeris(section: CdmSection): CdmObject["ephemeris"] {
  const stated = optional(section, "EPHEMERIS_NAME")?.value;
  // Version 2 can say only "ODM", and name the orbit message in another field.
  const name = (stated?.toUpperCase() === "ODM" && optional(section, "ODM_MSG_LINK")?.value) || stated;
  return name && name.toUpperCase() !== "NONE" ? { name, whatIf: namesWhatIf(name) } : undefined;
}

/**
 * Space-Track's names run MEME_id_name_daytime_KIND_note_class, and only KIND counts: a satellite's name or a note
 * can hold any word. Any other name is a what-if if it says so and does not also say that it is operational.
 */
function namesWhatIf(name: string): boolean {
  const kind = /_\d{7}_(oper|special)/i.exec(name)?.[1];
  if (kind) return kind.toLowerCase() === "special";
  const words = name.toLowerCase().replace(/what.if/g, "whatif");
  const says = (...wanted: string[]) => words.split(/[^a-z]+/).some((word) => wanted.includes(word));
  return says("special", "candidate", "hypothetical", "whatif") && !says("oper", "operational", "definitive");
}

export function radiusOf(field: CdmField): number {
  const radiusM = numberOf(field, METRES);
  if (radiusM <= 0) refuse(field, `must be above zero, not ${quoted(field.value)}`);
  if (radiusM > MAX_RADIUS_M) refuse(field, `is too large for a radius: ${quoted(field.value)}`);
  return radiusM;
}

/** For one object, zero is how an originator says that it has no figure. */
export function readOwnRadius(field: CdmField | undefined): number | undefined {
  return field && numberOf(field, METRES) !== 0 ? radiusOf(field) : undefined;
}

const word = (section: CdmSection, key: string): string | undefined =>
  optional(section, key)
    ?.value.normalize("NFKC")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();

const typeOf = (stated: string | undefined): CdmObject["type"] =>
  stated === "payload" || stated === "rocket body" || stated === "debris" ? stated : "unknown";

const manoeuvrabilityOf = (stated: string | undefined): CdmObject["manoeuvrable"] =>
  stated === "yes" || stated === "no" ? stated : "unknown";

function readOperator(section: CdmSection): CdmObject["operator"] {
  const given = ["organization", "email", "phone"].flatMap((part) => {
    const value = optional(section, `OPERATOR_${part.toUpperCase()}`)?.value;
    return value && value.toUpperCase() !== "NONE" ? [[part, value]] : [];
  });
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** A position uncertain by an Earth radius on every axis is a placeholder, whatever the message calls it. */
const isEarthSized = ({ covarianceRtn }: Body): boolean =>
  covarianceRtn.slice(0, 3).every((row, axis) => (row[axis] ?? 0) >= EARTH_RADIUS_M ** 2);
