import { type Instant, iso, MINUTE } from "../physics/time.ts";

/** T+0 of the conjunction scenario. */
export const SCENARIO_START: Instant = Date.parse("2027-01-12T03:00:00Z");

export interface CdmOverrides {
  messageId?: string;
  originator?: string;
  createdAt?: Instant;
  tca?: Instant;
  ourId?: number | string;
  ourName?: string;
  otherId?: number | string;
  otherName?: string;
  /** Lists our vehicle as OBJECT2. */
  swap?: boolean;
  /** Moves the other object along the same line: 180 m is red, 400 m yellow, 600 m green. */
  missM?: number;
  /** Multiplies every standard deviation. From 1.3 the default miss is diluted. */
  sigmaScale?: number;
  /** When our vehicle was last observed. By default, 20 minutes before the message was made. */
  lastObservedFrom?: Instant;
  /** Marks the other object's covariance as a default, not a calculated one. */
  defaultCovariance?: boolean;
  /** Anything but false makes the other object a payload. */
  manoeuvrable?: boolean | "unknown";
  /** The sum of the two exclusion radii, of which ours is 1 m. With null the message gives no radius. */
  hbrM?: number | null;
  /** How fast drag takes our vehicle's energy, in W/kg. With 0 the message does not say. */
  sedrWPerKg?: number;
}

const SCENARIO = {
  messageId: "CDM-0412",
  originator: "SAMPLE-SSA",
  createdAt: SCENARIO_START + 2 * MINUTE,
  tca: SCENARIO_START + 120 * MINUTE,
  ourId: 99001,
  ourName: "KESTREL-1",
  otherId: 58321,
  otherName: "DEBRIS 58321",
  swap: false,
  missM: 180,
  sigmaScale: 1,
  defaultCovariance: false,
  manoeuvrable: false,
  hbrM: 5,
  sedrWPerKg: 0,
} satisfies CdmOverrides;

type Settings = Required<CdmOverrides>;
type Triple = [number, number, number];

const DEGREE = Math.PI / 180;
const MEAN_MOTION = (2 * Math.PI) / (95 * 60);
const RADIUS_M = Math.cbrt(3.986004418e14 / MEAN_MOTION ** 2);
const SPEED_MPS = MEAN_MOTION * RADIUS_M;
const OUR_RADIUS_M = 1;
const CROSSING_ANGLE = 86 * DEGREE;
/** How far the line from us to the other object dips below the horizontal. */
const MISS_DIP = 22.9 * DEGREE;
const OUR_SIGMAS_M: Triple = [8, 60, 10];
const OTHER_SIGMAS_M: Triple = [42, 520, 55];

const turn = (x: number, y: number, angle: number): [number, number] => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/** From our RTN axes, 52° past the node of a sun-synchronous orbit, to EME2000. */
function inertial([r, t, n]: Triple): Triple {
  const [alongNode, inPlane] = turn(r, t, 52 * DEGREE);
  const [inEquator, z] = turn(inPlane, n, 97.5 * DEGREE);
  return [...turn(alongNode, inEquator, 293 * DEGREE), z];
}

/** From us to the other object in our RTN axes, at right angles to the relative velocity. */
function missRtn(missM: number): Triple {
  return [-missM * Math.sin(MISS_DIP), ...turn(missM * Math.cos(MISS_DIP), 0, CROSSING_ANGLE / 2)];
}

const field = (key: string, value: string | number, unit?: string): string =>
  `${key.padEnd(30)}= ${value}${unit ? ` [${unit}]` : ""}`;

const date = (instant: Instant): string => iso(instant).replace("Z", "");

function stateFields(positionM: Triple, velocityMps: Triple): string[] {
  return [
    ...inertial(positionM).map((m, axis) => field(`${"XYZ"[axis]}`, (m / 1000).toFixed(6), "km")),
    ...inertial(velocityMps).map((mps, axis) => field(`${"XYZ"[axis]}_DOT`, (mps / 1000).toFixed(9), "km/s")),
  ];
}

/**
 * Built as L·Lᵀ, so it is positive definite. As in a real orbit fit, an object that is ahead has its velocity
 * turned down, and one that is high is slow.
 */
function covarianceFields([r, t, n]: Triple, scale: number): string[] {
  const [withHeight, alone] = [-0.25 * t, Math.sqrt(1 - 0.25 ** 2) * t];
  const rows = Object.entries({
    R: [r],
    T: [withHeight, alone],
    N: [0.1 * n, 0, n],
    RDOT: [-withHeight, -alone, 0, 0.9 * r].map((m) => m * MEAN_MOTION),
    TDOT: [-r, 0, 0, 0, 0.05 * r].map((m) => m * MEAN_MOTION),
    NDOT: [0, 0, 0.2 * n, 0, 0, n].map((m) => m * MEAN_MOTION),
  });
  return rows.flatMap(([rowName, row], i) =>
    rows.slice(0, i + 1).map(([columnName, column], j) => {
      const term = scale ** 2 * row.reduce((sum, value, k) => sum + value * (column[k] ?? 0), 0);
      const unit = ["m**2", "m**2/s", "m**2/s**2"][Number(i > 2) + Number(j > 2)];
      return field(`C${rowName}_${columnName}`, term.toExponential(9).toUpperCase(), unit);
    }),
  );
}

const radiusComment = (radiusM: number | null): string[] =>
  radiusM === null ? [] : [`COMMENT Exclusion Volume Radius = ${radiusM.toFixed(1)} [m]`];

const observationFields = (at: Instant): string[] => [
  field("TIME_LASTOB_START", date(at)),
  field("TIME_LASTOB_END", date(at)),
];

function ourFields(settings: Settings): string[] {
  return [
    field("OBJECT_DESIGNATOR", settings.ourId),
    field("CATALOG_NAME", "SATCAT"),
    field("OBJECT_NAME", settings.ourName),
    field("INTERNATIONAL_DESIGNATOR", "2026-900A"),
    field("OBJECT_TYPE", "PAYLOAD"),
    field("EPHEMERIS_NAME", "NONE"),
    field("COVARIANCE_METHOD", "CALCULATED"),
    field("MANEUVERABLE", "YES"),
    field("REF_FRAME", "EME2000"),
    ...radiusComment(settings.hbrM && OUR_RADIUS_M),
    ...observationFields(settings.lastObservedFrom),
    ...(settings.sedrWPerKg ? [field("SEDR", settings.sedrWPerKg, "W/kg")] : []),
    ...stateFields([RADIUS_M, 0, 0], [0, SPEED_MPS, 0]),
    ...covarianceFields(OUR_SIGMAS_M, settings.sigmaScale),
  ];
}

function otherFields(settings: Settings): string[] {
  const [r, t, n] = missRtn(settings.missM);
  return [
    field("OBJECT_DESIGNATOR", settings.otherId),
    field("CATALOG_NAME", "SATCAT"),
    field("OBJECT_NAME", settings.otherName),
    field("INTERNATIONAL_DESIGNATOR", "UNKNOWN"),
    field("OBJECT_TYPE", settings.manoeuvrable ? "PAYLOAD" : "DEBRIS"),
    field("EPHEMERIS_NAME", "NONE"),
    field("COVARIANCE_METHOD", settings.defaultCovariance ? "DEFAULT" : "CALCULATED"),
    field("MANEUVERABLE", { true: "YES", false: "NO", unknown: "N/A" }[`${settings.manoeuvrable}` as const]),
    field("REF_FRAME", "EME2000"),
    ...radiusComment(settings.hbrM && settings.hbrM - OUR_RADIUS_M),
    ...observationFields(settings.createdAt - 200 * MINUTE),
    ...stateFields([RADIUS_M + r, t, n], [0, ...turn(SPEED_MPS, 0, CROSSING_ANGLE)]),
    ...covarianceFields(OTHER_SIGMAS_M, settings.sigmaScale),
  ];
}

/** The originator's own figure, which holds only for the scenario's geometry. */
function probabilityFields({ missM, sigmaScale, hbrM }: Settings): string[] {
  if (missM !== SCENARIO.missM || sigmaScale !== SCENARIO.sigmaScale || hbrM !== SCENARIO.hbrM) return [];
  return [field("COLLISION_PROBABILITY", "2.1E-04"), field("COLLISION_PROBABILITY_METHOD", "FOSTER-1992")];
}

/** A conjunction data message as KVN. With no overrides it is the conjunction scenario's CDM-0412. */
export function cdmText(overrides: CdmOverrides = {}): string {
  const given = { ...SCENARIO, ...overrides };
  const settings = { lastObservedFrom: given.createdAt - 20 * MINUTE, ...given };
  const objects = [ourFields(settings), otherFields(settings)];
  if (settings.swap) objects.reverse();
  return [
    field("CCSDS_CDM_VERS", "1.0"),
    "COMMENT A fictional conjunction, for simulation only",
    field("CREATION_DATE", date(settings.createdAt)),
    field("ORIGINATOR", settings.originator),
    field("MESSAGE_FOR", settings.ourName),
    field("MESSAGE_ID", settings.messageId),
    field("TCA", date(settings.tca)),
    field("MISS_DISTANCE", Math.abs(settings.missM), "m"),
    field("RELATIVE_SPEED", Math.round(2 * SPEED_MPS * Math.sin(CROSSING_ANGLE / 2)), "m/s"),
    ...probabilityFields(settings),
    ...objects.flatMap((fields, index) => [field("OBJECT", `OBJECT${index + 1}`), ...fields]),
    "",
  ].join("\n");
}
