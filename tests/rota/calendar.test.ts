import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { person } from "../../policy/fleet/fleet.ts";
import { withCalendar } from "../../policy/rota/calendar.ts";
import { availabilityDuring } from "../../policy/rota/cover.ts";
import { shiftsDuring } from "../../policy/rota/rota.ts";
import { readCalendar } from "../../src/rota/ical.ts";
import { attempt, damaged } from "../damage.ts";
import { calendar, event } from "./calendars.ts";

const at = (text: string) => Date.parse(`${text}Z`);
const short = (instant: number) => new Date(instant).toISOString().slice(5, 16);
const during = (from: string, to: string) => ({ from: at(`${from}T00:00`), to: at(`${to}T00:00`) });

// In 2027 Europe's clocks go forward on 28 March and back on 31 October.
const SPRING = during("2027-03-20", "2027-04-06");

const read = (text: string, span = SPRING, zone = "UTC") =>
  readCalendar(text, span, zone)
    .entries.sort((a, b) => a.from - b.from)
    .map(({ from, to, summary }) => `${short(from)} ${short(to)} ${summary}`);

const MONDAYS = [
  "UID:a",
  "SUMMARY:First",
  "DTSTART;TZID=Europe/Paris:20200106T090000",
  "DTEND;TZID=Europe/Paris:20200106T170000",
];

afterEach(() => vi.unstubAllEnvs());

describe("reading a calendar", () => {
  test.each(["UTC", "America/New_York"])(
    "a weekly shift keeps its own wall clock on a machine in %s",
    (zone) => {
      vi.stubEnv("TZ", zone);
      expect(read(calendar(event(...MONDAYS, "RRULE:FREQ=WEEKLY")))).toEqual([
        "03-22T08:00 03-22T16:00 First",
        "03-29T07:00 03-29T15:00 First",
        "04-05T07:00 04-05T15:00 First",
      ]);
    },
  );

  test("week-long shifts leave no gap when the clocks go back", () => {
    const week = ["DTSTART;TZID=Europe/Berlin:20270104T090000", "DTEND;TZID=Europe/Berlin:20270111T090000"];
    expect(
      read(
        calendar(event("SUMMARY:First", ...week, "RRULE:FREQ=WEEKLY")),
        during("2027-10-30", "2027-11-03"),
      ),
    ).toEqual(["10-25T07:00 11-01T08:00 First", "11-01T08:00 11-08T08:00 First"]);
  });

  test("a swap takes its occurrence's place even if it comes first, and an exception removes one", () => {
    const swap = event(
      "UID:a",
      "SUMMARY:Second",
      "RECURRENCE-ID:20270329T070000Z",
      "DTSTART:20270330T070000Z",
      "DURATION:PT8H",
    );
    const series = event(
      ...MONDAYS,
      "RRULE:FREQ=WEEKLY",
      "EXDATE;TZID=Europe/Paris:20270315T090000,20270322T090000",
    );
    expect(read(calendar(swap, series))).toEqual([
      "03-30T07:00 03-30T15:00 Second",
      "04-05T07:00 04-05T15:00 First",
    ]);
  });

  test.each([
    ["UNTIL=20270329T070000Z", 2],
    ["UNTIL=20270329T065959Z", 1],
    ["UNTIL=20270329", 2],
    // 22 March 2027 is 376 weeks after the first.
    ["COUNT=377", 1],
    ["INTERVAL=2", 2],
  ])("%s leaves %i of the three Mondays", (limit, count) => {
    expect(read(calendar(event(...MONDAYS, `RRULE:FREQ=WEEKLY;${limit}`)))).toHaveLength(count);
  });

  test("a whole day is in the calendar's zone, or else the rota's", () => {
    const day = event("SUMMARY:First", "DTSTART;VALUE=DATE:20270328");
    expect(read(calendar("X-WR-TIMEZONE:Europe/Paris", day))).toEqual(["03-27T23:00 03-28T22:00 First"]);
    expect(read(calendar(day), SPRING, "Asia/Tokyo")).toEqual(["03-27T15:00 03-28T15:00 First"]);
  });

  test("a zone with a Windows name is read from its definition", () => {
    const part = (kind, start, from, to, month) => [
      `BEGIN:${kind}`,
      `DTSTART:16010101T${start}`,
      `TZOFFSETFROM:${from}`,
      `TZOFFSETTO:${to}`,
      `RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=${month}`,
      `END:${kind}`,
    ];
    const zone = [
      "BEGIN:VTIMEZONE",
      "TZID:Romance Standard Time",
      ...part("STANDARD", "030000", "+0200", "+0100", 10),
      ...part("DAYLIGHT", "020000", "+0100", "+0200", 3),
      "END:VTIMEZONE",
    ];
    const lines = MONDAYS.map((line) => line.replace("Europe/Paris", '"Romance Standard Time"'));
    expect(read(calendar(zone, event(...lines, "RRULE:FREQ=WEEKLY"))).slice(0, 2)).toEqual([
      "03-22T08:00 03-22T16:00 First",
      "03-29T07:00 03-29T15:00 First",
    ]);
  });

  test("spaces at the end of a line count only before a fold", () => {
    const times = ["DTSTART:20270322T000000Z ", "DURATION:P1D  "];
    expect(read(calendar(event("SUMMARY:First \r\n engineer ", ...times)))).toEqual([
      "03-22T00:00 03-23T00:00 First engineer",
    ]);
  });

  test("a shift or a series that began long ago counts for as long as it lasts", () => {
    const long = event("SUMMARY:Long", "DTSTART:20260101T000000Z", "DTEND:20270321T000000Z");
    const ended = event(...MONDAYS, "RRULE:FREQ=WEEKLY;UNTIL=20270101T000000Z");
    const lastStay = event(
      "SUMMARY:Last",
      "DTSTART:20260301T000000Z",
      "DURATION:P20D",
      "RRULE:FREQ=MONTHLY;UNTIL=20270301T000000Z",
    );
    expect(read(calendar(long, ended, lastStay))).toEqual([
      "01-01T00:00 03-21T00:00 Long",
      "03-01T00:00 03-21T00:00 Last",
    ]);
  });

  test("shifts that share a UID are all kept, and a cancelled one is not", () => {
    const shift = (day, ...more) =>
      event("UID:same", "SUMMARY:First", `DTSTART:202703${day}T000000Z`, "DURATION:P1D", ...more);
    expect(read(calendar(shift(22), shift(23), shift(24, "STATUS:CANCELLED"), shift(25)))).toHaveLength(3);
  });

  test.each([
    ["<html>Sign in</html>", /BEGIN:VCALENDAR/],
    [calendar(event(...MONDAYS)).replace("END:VCALENDAR", ""), /did not end/],
    [calendar(event(...MONDAYS, "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")), /take more than/],
  ])("a text that cannot be read as a whole is refused with its cause (%#)", (text, cause) => {
    expect(() => read(text)).toThrow(cause);
  });

  test.each([
    [
      calendar(event("SUMMARY:First", "DTSTART;TZID=Olympus:20270322T090000", "DURATION:P1D")),
      /"First".*"Olympus"/,
    ],
    [calendar(event("DTSTART;TZID=BST:20270322T090000", "DURATION:P1D")), /"BST"/],
    [calendar(event("SUMMARY:First", "DTSTART:20270322T090000Z")), /no end/],
    [calendar(event("DTSTART:20270322T090000Z", "DTEND:20270321T090000Z")), /ends before/],
    [calendar(event("DTSTART:2027-03-22 09:00", "DURATION:P1D")), /not a real time/],
    [calendar(event("DTSTART:20270230T090000Z", "DURATION:P30D")), /not a real time/],
    [calendar(event("DTSTART:20270322T090000+0100", "DURATION:P1D")), /not written as/],
    [calendar(event(...MONDAYS, "RRULE:FREQ=YEARLY;BYWEEKNO=13")), /BYWEEKNO/],
    [calendar(event(...MONDAYS, "RRULE:FREQ=WEEKLY;BYDAY=MONDAY")), /BYDAY/],
    [
      calendar(
        event(...MONDAYS, "RRULE:FREQ=WEEKLY"),
        event(...MONDAYS, "RECURRENCE-ID;RANGE=THISANDFUTURE:20270322T080000Z"),
      ),
      /all later events/,
    ],
  ])("an event that cannot be read for sure gives a doubt with its cause (%#)", (text, cause) => {
    expect(readCalendar(text, SPRING, "UTC").doubts[0].reason).toMatch(cause);
  });

  test("random damage is refused, or gives shifts that begin before they end", () => {
    const start = "DTSTART;TZID=Europe/Paris:20270322T090000";
    const text = calendar(
      event(
        "SUMMARY:First",
        start,
        "DURATION:PT8H",
        "RRULE:FREQ=WEEKLY;BYDAY=MO,TU",
        "EXDATE:20270323T080000Z",
      ),
    );
    fc.assert(
      fc.property(damaged(text), (input) => {
        const entries = attempt(() => readCalendar(input, SPRING, "UTC").entries);
        if (entries instanceof Error)
          expect(entries.message).not.toMatch(/Cannot read|is not a function|undefined/);
        else expect(entries.filter(({ from, to }) => !(from < to))).toEqual([]);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe("who is on call", () => {
  const people = [
    { id: "U0LEAD", name: "Lead", approver: true },
    { id: "U0POWER", name: "Power lead", approver: true, email: "power@example.com" },
    { id: "U0GUEST", name: "Guest" },
  ].map((one) => person.parse(one));
  const day = (summary, ...more) =>
    event(`SUMMARY:${summary}`, "DTSTART:20270322T000000Z", "DURATION:P1D", ...more);
  const rotaOf = (...events) =>
    withCalendar(
      { dated: [], weekly: [] },
      readCalendar(calendar(...events), SPRING, "UTC"),
      people,
      SPRING.from,
    );

  test.each([
    [day("On Call - lead - Flight"), "U0LEAD", undefined],
    [day("Power lead"), "U0POWER", undefined],
    [day("Power lead\\, backup: Lead"), "U0POWER", "U0LEAD"],
    [day("Power lead (Backup : Lead)"), "U0POWER", "U0LEAD"],
    [day("Power lead\\, backup: none"), "U0POWER", undefined],
    [day("On call", "ATTENDEE:mailto:pow\r\n er@example.com"), "U0POWER", undefined],
  ])("a title or a guest names the person (%#)", (shift, person, backup) => {
    const { rota, doubt } = rotaOf(shift);
    expect([rota.dated[0].person, rota.dated[0].backup, rota.partial, doubt]).toEqual([
      person,
      backup,
      false,
      undefined,
    ]);
  });

  test.each(["Leader", "Guest", "Lead for Power lead", "Backup: Lead"])(
    "%s is never taken for nobody being there",
    (title) => {
      expect(rotaOf(day(title))).toMatchObject({
        rota: { dated: [], partial: true },
        doubt: expect.stringContaining(title),
      });
    },
  );

  test.each(["Laed", "Guest", "Lead or Power lead"])(
    "a backup of %s is reported, and the shift is kept",
    (name) => {
      const { rota, doubt } = rotaOf(day(`Power lead\\, backup: ${name}`));
      expect(rota).toMatchObject({ dated: [{ person: "U0POWER", backup: undefined }], partial: true });
      expect(doubt).toMatch(new RegExp(`${name}.* does not name exactly one approver as its backup`));
    },
  );

  test("a gap is not counted from a page that an unnamed shift, now over, might have answered", () => {
    const later = event("SUMMARY:Lead", "DTSTART:20270330T000000Z", "DURATION:P1D");
    const contents = readCalendar(calendar(day("Contractor"), later), SPRING, "UTC");
    const { rota, doubt } = withCalendar({ dated: [], weekly: [] }, contents, people, at("2027-03-23T01:00"));
    const answerFrom = (pagedAt) =>
      availabilityDuring(
        { rota, paging: { answerMin: 5 } },
        { from: at(pagedAt), to: at("2027-03-23T02:00") },
      ).kind;
    expect([doubt, answerFrom("2027-03-22T23:00"), answerFrom("2027-03-23T00:30")]).toEqual([
      undefined,
      "unknown",
      "nobody",
    ]);
  });

  test("a calendar that has run out is in doubt", () => {
    expect(rotaOf()).toMatchObject({ rota: { partial: true }, doubt: "it has no shift ahead" });
  });

  test("an evening's cover cuts into a longer shift, unless that has a higher level", () => {
    const evening = event("SUMMARY:Power lead", "DTSTART:20270322T180000Z", "DURATION:PT2H");
    const onCall = (title) =>
      shiftsDuring(rotaOf(evening, day(title)).rota, SPRING).map((shift) => shift.person);
    expect(onCall("Lead")).toEqual(["U0LEAD", "U0POWER", "U0LEAD"]);
    expect(onCall("[L1] Lead")).toEqual(["U0LEAD"]);
  });
});
