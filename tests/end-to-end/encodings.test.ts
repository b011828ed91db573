import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { controlRoom, ONCALL } from "./control-room.ts";

const room = controlRoom();
const saved = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url));

test("each form of a CDM is red, whether it is posted or shared in Slack, and a summary is named as one", async () => {
  await room.begin();
  async function share(name) {
    await room.sandbox.slack.say({ userId: ONCALL, text: "", file: { name, bytes: saved(name) } });
    await room.sandbox.settle();
    const messages = room.sandbox.slack.messages();
    return messages.find(({ threadTs }) => threadTs === messages.findLast(({ user }) => user).ts)?.text;
  }
  for (const name of [
    "space-track.csv",
    "tracss.json",
    "negative-velocity-variance.cdm",
    "hbr-keyword.cdm",
  ]) {
    expect(await share(name), name).toMatch(/; red, miss (180|300) m/);
    const { status, json } = await room.http("POST", "/v1/cdms", saved(name).toString());
    expect(status, name).toBe(202);
    expect((await room.incident(json.incidentIds[0])).conjunction.level).toBe("red");
  }
  expect(await share("cdm-public.json")).toMatch(/risk is unknown.*a summary with no states/);
});

test("a body that is too deep, too long or wrong all through gets a short refusal", async () => {
  await room.begin();
  const alerts = (each) => `{"alerts":[${Array(2000).fill(each)}]}`;
  for (const [path, body, cause] of [
    ["/v1/alertmanager", "[".repeat(4e6), /nested deeper than the limit/],
    ["/v1/alertmanager", `{"alerts":[${"0,".repeat(2e6)}0]}`, /1000000 items/],
    ["/v1/alertmanager", `{"alerts":[${"0,".repeat(9e5)}0]}`, /./],
    ["/v1/alerts", alerts("{}"), /summary/],
    ["/v1/cdms", "[".repeat(4e6), /flat object/],
  ]) {
    const { status, json } = await room.http("POST", path, body);
    expect([status, json.detail]).toEqual([400, expect.stringMatching(cause)]);
    expect(json.detail.length).toBeLessThan(1100);
  }
});
