import type { Burn } from "../../physics/avoidance/burn.ts";
import { quoted, splitLines } from "../../physics/formats/text.ts";
import type { Rtn } from "../../physics/orbit/vector.ts";
import { readTime } from "../fleet/read-time.ts";
import { BurnRequestError } from "./read-requests.ts";

// Burns as an engineer types them in a form, one to a line.

export const TYPED_BURN_EXAMPLE = "2027-01-12 06:00 0.05 m/s prograde";

const DIRECTIONS: Record<string, [keyof Rtn, number]> = {
  prograde: ["t", 1],
  retrograde: ["t", -1],
  normal: ["n", 1],
  antinormal: ["n", -1],
  radialout: ["r", 1],
  radialin: ["r", -1],
  r: ["r", 1],
  t: ["t", 1],
  n: ["n", 1],
};
const PER_MPS: Record<string, number> = { "m/s": 1, "cm/s": 100, "mm/s": 1000 };

const NUMBER = String.raw`\d*[.,]?\d+`;
const TIME = /^(\d{4}\S{4,6}[t ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:z| ?utc|[+-]\d\d:?\d\d)?)[,;:]? (.+)$/;
const LENGTH = new RegExp(`[,;]? (?:for )?(${NUMBER}) ?(s|secs?|seconds?|mins?|minutes?)$`);
const PART = new RegExp(
  `^([+-]?${NUMBER}) ?([cm]?m/s)? ?(\\w+grade|(?:anti[ -]?)?normal|radial[ -]?(?:in|out)|[rtn])\\b[,;]? ?(?:and )?`,
);

function toNumber(text: string): number {
  if (/^[+-]?[1-9]\d*,\d{3}$/.test(text))
    throw new BurnRequestError(`${quoted(text)} can be read in two ways. Write it with no comma.`);
  return Number(text.replace(",", "."));
}

function readBurn(line: string): Burn {
  const [, time = "", rest = ""] =
    TIME.exec(line.toLowerCase().replace(/\s+/g, " ").replaceAll("−", "-")) ?? [];
  const startAt = readTime(time.toUpperCase(), "utc")?.toMillis();
  const unreadable = (what: string) =>
    new BurnRequestError(`${quoted(line)} needs ${what}, as in: ${TYPED_BURN_EXAMPLE}`);
  if (startAt === undefined) throw unreadable("a date and time, year first, and then a size");
  const [length = "", amount = "0", unit = "s"] = LENGTH.exec(rest) ?? [];
  const deltaVMps = { r: 0, t: 0, n: 0 };
  for (let left = rest.slice(0, rest.length - length.length); left !== ""; ) {
    const [part = "", size = "", speed = "m/s", direction = ""] = PART.exec(left) ?? [];
    const [axis, sign = 1] = DIRECTIONS[direction.replace(/[ -]/g, "")] ?? [];
    if (!axis) throw unreadable("a size and a direction");
    deltaVMps[axis] += (sign * toNumber(size)) / (PER_MPS[speed] ?? 1);
    left = left.slice(part.length);
  }
  return { startAt, durationS: toNumber(amount) * (unit.startsWith("m") ? 60 : 1), deltaVMps };
}

export const readTypedBurns = (text: string): Burn[] =>
  [...splitLines(text)].map(({ text }) => readBurn(text));
