import { type Ephemeris, type EphemerisPoint, isEarthFixed } from "../ephemeris/ephemeris.ts";
import { buildScreenable, type ScreenableRequest } from "../ephemeris/screenable.ts";
import { fromInertial } from "../orbit/frames.ts";
import { epoch, field, inAscii, inKm } from "./odm.ts";

// A trajectory for a provider to screen, as the two messages of CCSDS 502.0-B-3 that providers take, in KVN.

interface ScreenableMessage {
  trajectory: Ephemeris;
  name: string;
  catalogId: number | string;
  /** TraCSS gives this back as the EPHEMERIS_NAME of each CDM that results. */
  messageId: string;
  /** What the trajectory is, in sentences. */
  comments: string[];
}

export type CandidateRequest = ScreenableRequest &
  Pick<ScreenableMessage, "name" | "catalogId" | "messageId">;

/** `reason` is a phrase that can follow "no trajectory to screen: ". */
export type CandidateFiles =
  | { status: "built"; messageId: string; oem: string; ocm: string; caveats: string[] }
  | { status: "not_built"; reason: string };

const DEGREE = 7;

/** Our ephemeris with an option's burns, as both messages. */
export function writeCandidate(ephemeris: Ephemeris, request: CandidateRequest): CandidateFiles {
  const built = buildScreenable(ephemeris, request);
  if (built.status === "not_built") return built;
  const { trajectory, added } = built;
  const { messageId, thrustErrorPct } = request;
  const comments = [
    `${messageId}: a what-if for screening. It may not be flown.`,
    `The operator's ephemeris of ${epoch(ephemeris.createdAt)}, plus these burns (RTN, m/s):`,
    ...added.map(
      ({ startAt, durationS, deltaVMps: { r, t, n } }) =>
        `${epoch(startAt)} for ${durationS.toFixed(3)} s: ${[r, t, n].map((mps) => mps.toFixed(6)).join(" ")}`,
    ),
    `Any covariance includes a thrust error of ${thrustErrorPct} % (one sigma).`,
  ];
  const message = { ...request, trajectory, comments };
  return {
    status: "built",
    messageId,
    oem: writeScreenableOem(message),
    ocm: writeScreenableOcm(message),
    caveats: trajectory.caveats,
  };
}

/** An Orbit Ephemeris Message, with a covariance for every state that has one. */
export function writeScreenableOem(message: ScreenableMessage): string {
  const { trajectory, name, catalogId } = message;
  const frame = chooseFrame(trajectory);
  const segments = trajectory.segments.flatMap(({ from, to, points, covariances }) => [
    "",
    "META_START",
    field("OBJECT_NAME", inAscii(name)),
    field("OBJECT_ID", findDesignator(trajectory) ?? catalogId),
    field("CENTER_NAME", "EARTH"),
    field("REF_FRAME", frame),
    field("TIME_SYSTEM", "UTC"),
    field("START_TIME", epoch(from)),
    field("STOP_TIME", epoch(to)),
    ...describeInterpolation(points),
    "META_STOP",
    "",
    ...points.map((point) => formatState(point, frame)),
    ...enclose(
      "COVARIANCE",
      covariances.flatMap(({ at, rtn }) => [
        `EPOCH = ${epoch(at)}`,
        "COV_REF_FRAME = RTN",
        ...formatLowerTriangle(rtn),
      ]),
    ),
  ]);
  return [...formatHeader("OEM", message), ...segments, ""].join("\n");
}

/** An Orbit Comprehensive Message whose trajectory is a CANDIDATE, so that it never replaces the operational one. */
export function writeScreenableOcm(message: ScreenableMessage): string {
  const { trajectory, name, catalogId } = message;
  const { segments, createdAt } = trajectory;
  const [frame, designator] = [chooseFrame(trajectory), findDesignator(trajectory)];
  const [start, stop] = [epoch(segments[0]?.from ?? createdAt), epoch(segments.at(-1)?.to ?? createdAt)];
  const metadata = [
    field("OBJECT_NAME", inAscii(name)),
    ...(designator ? [field("INTERNATIONAL_DESIGNATOR", designator)] : []),
    field("CATALOG_NAME", "SATCAT"),
    field("OBJECT_DESIGNATOR", catalogId),
    field("TIME_SYSTEM", "UTC"),
    field("EPOCH_TZERO", start),
    field("START_TIME", start),
    field("STOP_TIME", stop),
  ];
  const states = segments.flatMap(({ from, to, points }) =>
    enclose("TRAJ", [
      field("TRAJ_BASIS", "CANDIDATE"),
      ...describeInterpolation(points),
      field("CENTER_NAME", "EARTH"),
      field("TRAJ_REF_FRAME", frame),
      field("USEABLE_START_TIME", epoch(from)),
      field("USEABLE_STOP_TIME", epoch(to)),
      field("TRAJ_TYPE", "CARTPV"),
      field("TRAJ_UNITS", "[km,km,km,km/s,km/s,km/s]"),
      ...points.map((point) => formatState(point, frame)),
    ]),
  );
  const covariances = segments
    .filter(({ covariances }) => covariances.length > 0)
    .flatMap(({ covariances }) =>
      enclose("COV", [
        // The registry's name for RTN axes that are held still, as a CDM's are.
        field("COV_REF_FRAME", "RSW_INERTIAL"),
        field("COV_TYPE", "CARTPV"),
        field("COV_ORDERING", "LTM"),
        field("COV_UNITS", "[km,km,km,km/s,km/s,km/s]"),
        ...covariances.map(({ at, rtn }) => [epoch(at), ...formatLowerTriangle(rtn)].join(" ")),
      ]),
    );
  return [...formatHeader("OCM", message), ...enclose("META", metadata), ...states, ...covariances, ""].join(
    "\n",
  );
}

/** Version 2.0 of the OEM is the one that every provider reads, and it has no MESSAGE_ID. */
const formatHeader = (
  kind: "OEM" | "OCM",
  { trajectory, messageId, comments }: ScreenableMessage,
): string[] => [
  field(`CCSDS_${kind}_VERS`, kind === "OEM" ? "2.0" : "3.0"),
  ...[...comments, ...trajectory.caveats].map((comment) => `COMMENT ${comment}`),
  field("CREATION_DATE", epoch(trajectory.createdAt)),
  field("ORIGINATOR", "GONOGO"),
  ...(kind === "OCM" ? [field("MESSAGE_ID", messageId)] : []),
];

/** Back into the frame that it came in, which undoes what `toInertial` leaves out. A frame of date becomes EME2000. */
function chooseFrame({ frame }: Ephemeris): string {
  if (isEarthFixed(frame)) return frame;
  return /^[GI]CRF/.test(frame) ? "GCRF" : "EME2000";
}

/** The international designator, such as 1998-067A, if that is how the team's ephemeris names the vehicle. */
function findDesignator({ objectId }: Ephemeris): string | undefined {
  const [, launch, piece] = /^(\d{4}-\d{3})-?([A-Z]{1,3})$/.exec(objectId.toUpperCase()) ?? [];
  return launch && launch + piece;
}

const describeInterpolation = (points: EphemerisPoint[]): string[] => [
  field("INTERPOLATION", "LAGRANGE"),
  field("INTERPOLATION_DEGREE", Math.min(DEGREE, points.length - 1)),
];

function formatState({ at, state }: EphemerisPoint, frame: string): string {
  const { positionM, velocityMps } = fromInertial(isEarthFixed(frame) ? "ITRF" : "EME2000", at)(state);
  return [epoch(at), ...positionM.map((m) => inKm(m)), ...velocityMps.map((v) => inKm(v, "/s"))].join(" ");
}

/** In kilometres. The errors are so strongly correlated that fewer digits could leave it not positive definite. */
const formatLowerTriangle = (covariance: number[][]): string[] =>
  covariance.map((row, index) =>
    row
      .slice(0, index + 1)
      .map((term) => (term / 1e6).toExponential(13))
      .join(" "),
  );

const enclose = (block: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", `${block}_START`, ...lines, `${block}_STOP`] : [];
