import { IANAZone } from "luxon";
import { z } from "zod";
import { catalogId } from "../../physics/formats/element-set.ts";
import { readTime } from "./read-time.ts";

// Field types that several of the fleet's files share.

export const positive = z.number().positive();

export const line = z.string().trim().min(1).max(200);

/** A name that is safe in a command's argument and in an id. */
export const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N} .()/_-]{0,39}$/u;

export const plainName = z.string().regex(PLAIN_NAME, "expected up to 40 letters, digits or . ( ) / _ -");

/** A word from a list, in any letter case. */
export const oneOf = <const Word extends string>(words: readonly [Word, ...Word[]]) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));

/** True or false, also as YAML 1.1 and spreadsheets spell them. */
export const flag = z.union([z.boolean(), z.stringbool()], "expected true or false");

/** Most abbreviations are not what people mean by them: BST is Bangladesh's time, and EST has no summer. */
export const isTimeZone = (name: string): boolean =>
  IANAZone.create(name).isValid && (name.length > 3 || /^(UTC|GMT|[CEW]ET)$/i.test(name));

export const timeZone = z.string().refine(isTimeZone, "expected a time zone such as Europe/Berlin or UTC");

/** A catalogue number, also zero-padded or in Alpha-5, as conjunction messages and element sets write it. */
export const catalogNumber = z.preprocess(
  (value) => (typeof value === "string" ? (catalogId(value) ?? value) : value),
  z.int("expected a catalogue number such as 25544").positive(),
);

export const TIME_EXAMPLE = "expected a time such as 2027-01-12 03:00, year first";

/** A time, in UTC unless it names an offset. */
export const instant = z.string(TIME_EXAMPLE).transform((text, context) => {
  const time = readTime(text, "utc");
  if (!time) context.addIssue(TIME_EXAMPLE);
  return time?.toMillis() ?? z.NEVER;
});

export const ENDS_BEFORE_START = { path: ["to"], error: "must be later than `from`" };

export const areDistinct = (names: string[]): boolean => new Set(names).size === names.length;
