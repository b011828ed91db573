import { type Burn, flyBurns } from "../avoidance/burn.ts";
import { rtnAxes, type State } from "../orbit/frames.ts";
import { axesOf, propagate } from "../orbit/propagate.ts";
import { cross, fromAxes, norm, toAxes, unit, type Vector, ZERO } from "../orbit/vector.ts";
import { DAY, type Instant, SECOND } from "../time.ts";
import { addKeyword, OemError, type OemField, type OemKeywords, parseOemNumber } from "./oem/fields.ts";
import { parseOemFrame, parseOemTime } from "./oem/reference-systems.ts";
import { quoted, splitLines } from "./text.ts";
import { visitXml } from "./xml.ts";

// The manoeuvres of a CCSDS Orbit Parameter Message, in KVN or XML. An OPM writes its numbers, times and frames as
// an OEM does, so it shares that reader's parts and its error.

interface OpmManoeuvres {
  messageId?: string;
  objectName?: string;
  objectId?: string;
  /** In RTN axes and in the order given. */
  burns: Burn[];
}

interface OpmField extends OemField {
  key: string;
  units?: string;
}

const MAX_BURNS = 1000;
/** With J2 alone, the vehicle's axes are within about a degree for this long. */
const STATE_LASTS = 3 * DAY;
const LOCAL_FRAME = /^(RTN|RSW|RIC|QSW|UVW)(_ROTATING)?$/i;
const UNITS: [keys: RegExp, unit: string][] = [
  [/^[XYZ]$/, "km"],
  [/^MAN_DV_|^[XYZ]_DOT$/, "km/s"],
  [/^MAN_DURATION$/, "s"],
];
const STATE_KEYS = ["X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"];

export const claimsToBeOpm = (text: string): boolean => /CCSDS_OPM_VERS|<(\w+:)?opm[\s>]/i.test(text);

function splitKvn(text: string): OpmField[] {
  return [...splitLines(text)].flatMap(({ text, number: line }) => {
    if (/^COMMENT\b/i.test(text)) return [];
    const equals = text.indexOf("=");
    if (equals < 1) throw new OemError(`expected KEYWORD = value, but found ${quoted(text)}`, line);
    const [value = "", units] = text.slice(equals + 1).split(/[[\]]/);
    return {
      key: text.slice(0, equals).trim().toUpperCase(),
      value: value.trim(),
      units: units?.trim(),
      line,
    };
  });
}

function splitXml(text: string): OpmField[] {
  const fields: OpmField[] = [];
  visitXml(text, {
    makeError: (problem, line) => new OemError(problem, line),
    close({ key, value = "", attributes: { units }, line }) {
      if (key !== "COMMENT") fields.push({ key, value, units, line });
    },
  });
  return fields;
}

/** A manoeuvre begins at its ignition. Every other keyword comes once in a message. */
function groupFields(fields: OpmField[]): { header: OemKeywords; manoeuvres: OemKeywords[] } {
  const header: OemKeywords = new Map();
  const manoeuvres: OemKeywords[] = [];
  for (const { key, units, ...field } of fields) {
    if (key === "MAN_EPOCH_IGNITION" && manoeuvres.push(new Map()) > MAX_BURNS)
      throw new OemError(`more than ${MAX_BURNS} manoeuvres`, field.line);
    const wanted = UNITS.find(([keys]) => keys.test(key))?.[1];
    if (wanted && units && units.toLowerCase() !== wanted)
      throw new OemError(`${key} is in ${quoted(units)}, but an OPM gives it in ${wanted}`, field.line);
    const keywords = key.startsWith("MAN_") ? manoeuvres.at(-1) : header;
    if (!keywords) throw new OemError(`MAN_EPOCH_IGNITION must come before ${quoted(key)}`, field.line);
    if (key !== "USER_DEFINED") addKeyword(keywords, key, field);
  }
  return { header, manoeuvres };
}

function findField(keywords: OemKeywords, key: string): OemField {
  const field = keywords.get(key);
  if (!field) throw new OemError(`${key} is missing`, keywords.get("MAN_EPOCH_IGNITION")?.line);
  return field;
}

function readNumber(keywords: OemKeywords, key: string): number {
  const { value, line } = findField(keywords, key);
  return parseOemNumber(value, line);
}

function readKilometres(keywords: OemKeywords, keys: string[]): Vector {
  const [x = 0, y = 0, z = 0] = keys.map((key) => readNumber(keywords, key) * 1000);
  return [x, y, z];
}

/** The vehicle at a time, flown from the message's state through the burns before it. */
function flyTo(header: OemKeywords, earlier: Burn[], at: Instant, line: number): State {
  const epoch = parseOemTime(findField(header, "EPOCH"), header.get("TIME_SYSTEM"));
  if (Math.abs(at - epoch) > STATE_LASTS)
    throw new OemError("this burn is over 3 days from the state's EPOCH, so give it in RTN", line);
  const given = {
    positionM: readKilometres(header, STATE_KEYS.slice(0, 3)),
    velocityMps: readKilometres(header, STATE_KEYS.slice(3)),
  };
  if (!(norm(given.positionM) > 6.4e6 && norm(cross(given.positionM, given.velocityMps)) > 0))
    throw new OemError("the state is not an orbit of the Earth in kilometres", header.get("X")?.line);
  const state = parseOemFrame(findField(header, "REF_FRAME"))(given, epoch);
  const flown = earlier.filter(({ startAt }) => epoch <= startAt && startAt < at);
  const fromAt = flown[0]?.startAt ?? at;
  return flyBurns(propagate(state, (fromAt - epoch) / SECOND), flown, 0, (at - fromAt) / SECOND);
}

/** A direction that is fixed in space turns in the vehicle's axes, by 4 degrees a minute in a low orbit. */
const LONGEST_INERTIAL_S = 120;

function turnToRtn(
  given: Vector,
  frame: OemField,
  state: State,
  { startAt, durationS }: Omit<Burn, "deltaVMps">,
): Vector {
  const { n } = rtnAxes(state);
  const along = unit(state.velocityMps);
  const name = frame.value.toUpperCase().replace(/_ROTATING$/, "");
  if (name === "TNW") return toAxes(fromAxes(given, [along, cross(n, along), n]), axesOf(state));
  if (name === "VNC") return toAxes(fromAxes(given, [along, n, cross(along, n)]), axesOf(state));
  if (!/^(EME2000|J2000|[GI]CRF\d?|TEME|TOD)$/.test(name))
    throw new OemError(
      `MAN_REF_FRAME is ${quoted(frame.value)}; use RTN, TNW, VNC or an inertial frame`,
      frame.line,
    );
  if (durationS > LONGEST_INERTIAL_S)
    throw new OemError(
      `Gonogo commands burns in RTN, so one in ${name} may last ${LONGEST_INERTIAL_S} s at most`,
      frame.line,
    );
  const turned = parseOemFrame(frame)({ positionM: given, velocityMps: ZERO }, startAt).positionM;
  return toAxes(turned, axesOf(state));
}

export function readOpmManoeuvres(text: string): OpmManoeuvres {
  const { header, manoeuvres } = groupFields(/^\s*</.test(text) ? splitXml(text) : splitKvn(text));
  if (manoeuvres.length === 0) throw new OemError("it holds no manoeuvre: MAN_EPOCH_IGNITION is missing");
  const burns: Burn[] = [];
  for (const keywords of manoeuvres) {
    const ignition = parseOemTime(findField(keywords, "MAN_EPOCH_IGNITION"), header.get("TIME_SYSTEM"));
    const timing = { startAt: Math.round(ignition), durationS: readNumber(keywords, "MAN_DURATION") };
    const frame = findField(keywords, "MAN_REF_FRAME");
    const given = readKilometres(keywords, ["MAN_DV_1", "MAN_DV_2", "MAN_DV_3"]);
    const middleAt = timing.startAt + (timing.durationS * SECOND) / 2;
    const [r, t, n] = LOCAL_FRAME.test(frame.value)
      ? given
      : turnToRtn(given, frame, flyTo(header, burns, middleAt, frame.line), timing);
    burns.push({ ...timing, deltaVMps: { r, t, n } });
  }
  const [messageId, objectName, objectId] = ["MESSAGE_ID", "OBJECT_NAME", "OBJECT_ID"].map(
    (key) => header.get(key)?.value,
  );
  return { messageId, objectName, objectId, burns };
}
