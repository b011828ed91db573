import { describe, expect, it } from "vitest";
import { parseContacts } from "../../policy/schedule/contact-table.ts";
import { edited } from "./edited-fleet.ts";

const CLEAN = "station,from,to\nSvalbard,2027-01-12 04:00,2027-01-12 04:10\n";
const EXPECTED = [{ station: "Svalbard", from: Date.UTC(2027, 0, 12, 4), to: Date.UTC(2027, 0, 12, 4, 10) }];
const parse = (text) => parseContacts("list", text, { name: "SAT-1", catalogId: 7 });

describe("a list of contacts", () => {
  it.each([
    CLEAN,
    'Site,Start Time (UTCG),End Time (UTCG)\nSvalbard,12 Jan 2027 04:00:00.000,"January 12, 2027 4:10"',
    "Week 2\r\n\r\nGround station;AOS (UTC);LOS (UTC);Notes\r\nSvalbard;2027/1/12 4:00;2027/1/12 4:10;x\r\n;;;\r\n",
    "site\tstart_utc\tend_utc\nSvalbard\t2027-012T04:00:00\t2027-01-12T06:10:00+02:00",
    "station,from,to,status,satellite\nSvalbard,2027-01-12 04:00,2027-01-12 04:10,Booked,sat 1\nTroll,2027-01-12 05:00,2027-01-12 05:10,CANCELLED,7\nTroll,2027-01-12 06:00,2027-01-12 06:10,booked,SAT-2",
    '[{"station":"Svalbard","from":"2027-01-12T04:00:00Z","to":"2027-01-12T04:10:00Z"}]',
    '{"contacts":[{"groundStation":"Svalbard","startTime":"2027-01-12 04:00","endTime":"2027-01-12 04:10","tags":{}}]}',
    '// Week 2\n[{"station":"Svalbard","from":"2027-01-12 04:00","to":"2027-01-12 04:10"},]',
    "station,from,to,Time zone\nSvalbard,2027-01-12 05:00+01:00,2027-01-12T04:10Z,Europe/Oslo",
    "station,from,to,TZ\nSvalbard,2027-01-12 04:00,2027-01-12 04:10,UTC",
  ])("is the same however it is saved (%#)", (text) => {
    expect(parse(text)).toEqual(EXPECTED);
  });

  it.each(["station,from,to", "[]"])("can be empty: %s", (text) => {
    expect(parse(text)).toEqual([]);
  });

  it.each([
    ["", "no header row"],
    [CLEAN.replace("2027-01-12 04:00", "01/12/2027 04:00"), /list:2: from: .*year first/],
    [CLEAN.replace(" 04:00", ""), "list:2: from:"],
    [CLEAN.replace("04:10", "03:10"), "list:2: to: must be later"],
    [CLEAN.replace("from", "from (CET)"), 'says "CET"'],
    ['[{"station":"A","AOS (CET)":"2027-01-12 04:00"}]', 'contact 1: from: its heading says "CET"'],
    ["station,from,to,tz\nA,2027-01-12 04:00,2027-01-12 04:10,CET", 'list:2: from: its time zone is "CET"'],
    ["station,from,to,status\nA,2027-01-12 04:00,2027-01-12 04:10,maybe", "list:2: status"],
    ["station,from,to,vehicle\nA,2027-01-12 04:00,2027-01-12 04:10,SAT-2", "no contact in it is for SAT-1"],
    ['[{"station":"A","from":"2027-01-12 04:00"}]', "contact 1: to: is missing"],
    ['{"passes":[]}', "expected JSON such as"],
    [CLEAN + CLEAN.split("\n")[1].concat("\n").repeat(2000), "limit of 2000"],
  ])("is refused, with the cause (%#)", (text, problem) => {
    expect(() => parse(text)).toThrow(problem);
  });

  it("is read from the fleet folder, where a misnamed file is an error", async () => {
    expect((await edited({ "contacts/KESTREL-1.CSV": () => CLEAN })).contacts).toEqual(EXPECTED);
    await expect(edited({ "contacts/kestrel.csv": () => CLEAN })).rejects.toThrow("kestrel-1.csv");
  });
});
