import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { ruleCommand } from "../../src/cli/rule/command.ts";
import { ANOMALY_FILE, lowBattery } from "../policy/flight-rules/kestrel.ts";

const dir = await mkdtemp(join(tmpdir(), "gonogo-rule-"));
afterAll(() => rm(dir, { recursive: true }));

const CSV = await readFile(ANOMALY_FILE, "utf8");

/** What `gonogo rule check --json` prints for these texts, and its exit status. */
async function check(rule, csv = CSV) {
  const [ruleFile, csvFile] = [join(dir, "rule.json"), join(dir, "anomaly.csv")];
  await writeFile(ruleFile, typeof rule === "string" ? rule : JSON.stringify(rule));
  await writeFile(csvFile, csv);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await ruleCommand().parseAsync(["check", ruleFile, "--telemetry", csvFile, "--json"], { from: "user" });
    return { ...JSON.parse(log.mock.calls[0][0]), status: process.exitCode ?? 0 };
  } finally {
    log.mockRestore();
    process.exitCode = undefined;
  }
}

test.each([
  [{}, "ready_for_human_review", 30, 0, "minute 30"],
  [{ action: "turn_off_payload" }, "rejected", null, 1, "unknown action"],
  [{ requires_human_go: false }, "rejected", null, 1, "no human gate"],
  [{ action: "notify_operator" }, "rejected", 30, 1, "does not reduce the load"],
])("the low-battery rule with %j ends as %s", async (changes, state, firedAtMin, status, reason) => {
  expect(await check(lowBattery(changes))).toMatchObject({
    state,
    firedAtMin,
    status,
    reason: expect.stringContaining(reason),
  });
});

const [HEADER, ...ROWS] = CSV.trim().split("\n");

test.each([
  ["semicolons and decimal commas", CSV.replaceAll(",", ";").replace(/^(\d+;\d+)/gm, "$1,0")],
  ["a byte-order mark, a title and CRLF", `\uFEFFAnomaly of 12 January\n\n${CSV}`.replaceAll("\n", "\r\n")],
  [
    "headings in words",
    ["Time (min),Battery SoC [%],Temp OBC C,Downlink window,Payload enabled", ...ROWS].join("\n"),
  ],
  ["percent signs and capitals", CSV.replace(/^(\d+,\d+)/gm, "$1%").toUpperCase()],
  ["the newest row first", [HEADER, ...ROWS.toReversed()].join("\n")],
])("telemetry with %s gives the same result", async (_, csv) => {
  expect(await check(lowBattery(), csv)).toEqual(await check(lowBattery()));
});

test.each([
  [CSV.replace("30,20", "30,low"), /anomaly.csv:5: battery_soc: "low"/],
  [CSV.replace("30,20", "30,200"), /anomaly.csv:5: battery_soc: expected a percentage/],
  [CSV.replace("43,false,true", "43,false,maybe"), /anomaly.csv:5: payload_enabled: expected true or false/],
  [CSV.replace("30,20", "20,20"), /anomaly.csv:5: minute 20 is there twice/],
  [CSV.replace("minute", "second"), /has no column minute/],
  [CSV.replace("temp_obc_c", "temp_obc_c (°F)"), /anomaly.csv:2: temp_obc_c: its heading says "°F"/],
  [HEADER, /no rows/],
])("damaged telemetry %# is refused with its cause", async (csv, message) => {
  await expect(check(lowBattery(), csv)).rejects.toThrow(message);
});

test.each([
  [
    '{\n"requires_human_go": false,\n"requires_human_go": true}',
    /rule.json:3: "requires_human_go" is there twice/,
  ],
  ['{\n"name": ', /rule.json:2: not valid JSON/],
  ["", /rule.json:1: not valid JSON/],
  ["[".repeat(50_000), /nested deeper/],
])("damaged JSON %# is refused with its line", async (text, message) => {
  await expect(check(text)).rejects.toThrow(message);
});

test("a rule with a comment and a trailing comma is the same rule", async () => {
  const typed = `// From the review\n${JSON.stringify(lowBattery()).replace(/}$/, ",}")}`;
  expect(await check(typed)).toEqual(await check(lowBattery()));
});
