import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readTime } from "../../policy/fleet/read-time.ts";
import { TABLES } from "../../policy/fleet/record/tables.ts";
import { cellNumber } from "../../src/fleet/cell-number.ts";
import { parseCsv } from "../../src/fleet/csv-file.ts";
import { attempt, damaged } from "../damage.ts";

const LOCALES = ["en-US", "de-DE", "fr-FR", "de-CH"];
const markOf = (locale) => (0.5).toLocaleString(locale)[1];
const decimal = fc
  .tuple(fc.integer({ min: -1e7, max: 1e7 }), fc.nat(4))
  .map(([n, places]) => n / 10 ** places);
const written = (value, locale, useGrouping) =>
  value.toLocaleString(locale, { useGrouping, maximumFractionDigits: 4 }).replace(/\s/g, " ");

it("a number as any locale writes it is read as that number or, if it could be two, refused", () => {
  fc.assert(
    fc.property(
      decimal,
      fc.constantFrom(...LOCALES),
      fc.boolean(),
      fc.boolean(),
      (value, locale, grouped, known) => {
        const cell = written(value, locale, grouped);
        const read = cellNumber(cell, known ? markOf(locale) : undefined);
        if (typeof read === "number") expect(read).toBe(value);
        else expect(cell).toMatch(/^-?\d{1,3}[.,]\d{3}$/);
      },
    ),
    { seed: 7, numRuns: 1000 },
  );
});

const row = fc.record({
  requirement: fc.stringMatching(/^R([\w,;|" µ]{0,8}\w)?$/).map((text) => text.replace(/ +/g, " ")),
  measured: decimal,
});
const sheet = fc.record({
  rows: fc.array(row, { maxLength: 5 }),
  order: fc.shuffledSubarray(["id", "requirement", "measured", "test", "owner"], { minLength: 5 }),
  style: fc.constantFrom([",", "en-US"], [";", "de-DE"], ["\t", "en-US"], ["\t", "de-DE"], ["|", "fr-FR"]),
  title: fc.subarray([["Measurements, as flown"], [""], ["", "", ""]]),
  ending: fc.constantFrom("\n", "\r\n", "\r"),
  quoted: fc.boolean(),
  grouped: fc.boolean(),
});
const exported = ({ rows, order, style: [delimiter, locale], title, ending, quoted, grouped }) => {
  const cells = rows.map((one, id) => ({ ...one, id, measured: written(one.measured, locale, grouped) }));
  const lines = [
    ...title,
    order.map((name) => name.toUpperCase()),
    ...cells.map((one) => order.map((name) => one[name])),
  ];
  return stringify(lines, { delimiter, record_delimiter: ending, quoted });
};
const read = (text) => attempt(() => parseCsv("m.csv", text, TABLES.measurements).map(({ row }) => row));

it("a spreadsheet's export gives the rows that were in it, unless a number could be read two ways", () => {
  fc.assert(
    fc.property(sheet, (one) => {
      const rows = read(exported(one));
      if (rows instanceof Error) expect(rows.message).toMatch(/^m.csv:\d+: measured: .* two ways/);
      else expect(rows).toMatchObject(one.rows);
    }),
    { seed: 7, numRuns: 200 },
  );
});

it("a damaged export is refused with its file, or gives finite numbers", () => {
  fc.assert(
    fc.property(sheet.map(exported).chain(damaged), (text) => {
      const rows = read(text);
      if (rows instanceof Error) expect(rows.message).toMatch(/^m.csv:/);
      else expect(rows.filter(({ measured }) => !Number.isFinite(measured))).toEqual([]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

it("a time is the same however it is spelled year first, and is refused day first or with a 12-hour clock", () => {
  const minute = fc.integer({ min: 0, max: 5e7 }).map((count) => new Date(count * 60_000));
  fc.assert(
    fc.property(
      minute,
      fc.constantFrom(..."-/."),
      fc.constantFrom(1, 2),
      fc.constantFrom("", "Z", " UTC", " +00:00"),
      (at, mark, width, zone) => {
        const [year, month, day, hour, minutes] = at.toISOString().split(/\D/);
        const short = (digits) => String(Number(digits)).padStart(width, "0");
        const [date, clock] = [[year, short(month), short(day)], `${short(hour)}:${minutes}`];
        expect(readTime(`${date.join(mark)} ${clock}${zone}`, "utc")?.toMillis()).toBe(at.getTime());
        expect(readTime(`${date.toReversed().join(mark)} ${clock}`, "utc")).toBeUndefined();
        expect(readTime(`${date.join(mark)} ${clock} PM`, "utc")).toBeUndefined();
      },
    ),
    { seed: 7, numRuns: 200 },
  );
});
