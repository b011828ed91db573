import { type SatRec, sgp4, twoline2satrec } from "satellite.js";
import { fromInertial, type State } from "../physics/orbit/frames.ts";
import { type Instant, MINUTE, type Span } from "../physics/time.ts";

interface OemSegmentSpec extends Span {
  /** In TEME. */
  stateAt(at: Instant): State;
  stepMs?: number;
  frame?: "EME2000" | "ITRF" | "TEME";
  /** One sigma on each RTN axis, given at the first and the last state. */
  sigmaM?: number;
  metadata?: string[];
}

const stamp = (at: Instant) => new Date(at).toISOString().replace("Z", "");

/** An OEM in KVN, as a team's flight dynamics tool writes it. */
export function buildOem(
  segments: OemSegmentSpec[],
  { createdAt = segments[0]?.from ?? 0, id = "2026-001A" } = {},
) {
  const lines = segments.flatMap(
    ({ from, to, stateAt, stepMs = MINUTE, frame = "EME2000", sigmaM, metadata }) => {
      const times = Array.from({ length: Math.ceil((to - from) / stepMs) + 1 }, (_, step) =>
        Math.min(to, from + step * stepMs),
      );
      const row = (at: Instant) => {
        const { positionM, velocityMps } =
          frame === "TEME" ? stateAt(at) : fromInertial(frame, at)(stateAt(at));
        return [stamp(at), ...[...positionM, ...velocityMps].map((value) => (value / 1000).toFixed(10))].join(
          " ",
        );
      };
      const covariance = (at: Instant, sigmaKm: number) => [
        `EPOCH = ${stamp(at)}`,
        "COV_REF_FRAME = RTN",
        ...[1, 1, 1, 1e-3, 1e-3, 1e-3].map((rate, axis) => `${"0 ".repeat(axis)}${(sigmaKm * rate) ** 2}`),
      ];
      return [
        "META_START",
        "OBJECT_NAME = TEST SAT",
        `OBJECT_ID = ${id}`,
        "CENTER_NAME = EARTH",
        `REF_FRAME = ${frame}`,
        "TIME_SYSTEM = UTC",
        `START_TIME = ${stamp(from)}`,
        `STOP_TIME = ${stamp(to)}`,
        ...(metadata ?? []),
        "META_STOP",
        ...times.map(row),
        ...(sigmaM
          ? [
              "COVARIANCE_START",
              ...[from, to].flatMap((at) => covariance(at, sigmaM / 1000)),
              "COVARIANCE_STOP",
            ]
          : []),
      ];
    },
  );
  const header = ["CCSDS_OEM_VERS = 2.0", `CREATION_DATE = ${stamp(createdAt)}`, "ORIGINATOR = FDS"];
  return [...header, ...lines, ""].join("\n");
}

/** The same message in XML. */
export function convertOemToXml(kvn: string): string {
  const axes = ["X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"];
  const terms = axes.flatMap((row, index) => axes.slice(0, index + 1).map((column) => `C${row}_${column}`));
  const tag = (name: string, content: string) => `<${name}>${content}</${name}>\n`;
  const keywords = (text: string) =>
    [...text.matchAll(/^(\w+) = (.*)$/gm)].map(([, key = "", value = ""]) => tag(key, value)).join("");
  const numbers = (keys: string[], values: string[]) =>
    keys.map((key, i) => tag(key, values[i] ?? "")).join("");
  const [header = "", ...segments] = kvn.replace(/^CCSDS.*\n/, "").split("META_START");
  const body = segments.map((segment) => {
    const [metadata = "", states = "", covariances = ""] = segment.split(/META_STOP|COVARIANCE_\w+/);
    const vectors = states
      .trim()
      .split("\n")
      .map((row) => tag("stateVector", numbers(["EPOCH", ...axes], row.split(" "))));
    const matrices = covariances
      .trim()
      .split(/^(?=EPOCH)/m)
      .filter(Boolean)
      .map((one) =>
        tag("covarianceMatrix", keywords(one) + numbers(terms, one.trim().split(/\s+/).slice(-21))),
      );
    return tag(
      "segment",
      tag("metadata", keywords(metadata)) + tag("data", [...vectors, ...matrices].join("")),
    );
  });
  return `<?xml version="1.0"?>\n<oem version="2.0">${tag("header", keywords(header))}${tag("body", body.join(""))}</oem>`;
}

/** A sun-synchronous orbit at 520 km with heavy drag, by SGP4, whose forces are not the interpolator's. */
export const LOW_ORBIT_EPOCH = Date.UTC(2026, 2, 1);
const record: SatRec = twoline2satrec(
  "1 99001U 26001A   26060.00000000  .00000000  00000-0  50000-3 0  9990",
  "2 99001  97.5000 120.0000 0012000  80.0000 280.0000 15.15000000    10",
);

export function lowOrbitAt(at: Instant): State {
  const result = sgp4(record, (at - LOW_ORBIT_EPOCH) / MINUTE);
  if (!result) throw new Error("SGP4 failed");
  const { position: r, velocity: v } = result;
  return { positionM: [r.x * 1e3, r.y * 1e3, r.z * 1e3], velocityMps: [v.x * 1e3, v.y * 1e3, v.z * 1e3] };
}
