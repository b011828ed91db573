import { expect, test } from "vitest";
import { sendHeartbeat } from "../../handlers/jobs/heartbeat.ts";
import { reconnectWaitMs } from "../../handlers/slack/socket.ts";
import { cdmText } from "../cdm-builder.ts";
import { buttonsOf, controlRoom, ONCALL, words } from "./control-room.ts";

const room = controlRoom();

const readiness = async () => {
  const { status, json } = await room.http("GET", "/readyz");
  return `${status} ${json.detail ?? json.status}`;
};
const metrics = async () => (await fetch(`${room.sandbox.server.listeningOrigin}/metrics`)).text();

/** Deletes messages while the bot is down, so that it hears no event. */
async function deleteUnheard(messages) {
  await room.sandbox.downUntil(0);
  for (const { ts } of messages) await room.sandbox.slack.deleteMessage(ts);
  await room.restart();
}

test("a deleted card is posted again at once with its buttons and thread, and old replies page nobody", async () => {
  await room.begin();
  const id = await room.warn();
  await room.at(10);
  await room.tap("on_it");
  const [old, replies, files] = [room.card(), room.thread(), room.files().map(({ name }) => name)];
  expect(replies.map(words).join()).toContain(ONCALL);

  await room.sandbox.slack.deleteMessage(old.ts);
  await room.sandbox.settle();
  expect(room.cards()).toHaveLength(1);
  expect(room.card().ts).not.toBe(old.ts);
  expect(buttonsOf(room.card())).toEqual(buttonsOf(old));
  expect(room.thread()).toHaveLength(replies.length);
  expect(room.files().map(({ name }) => name)).toEqual(files);
  expect(room.thread().filter((reply) => reply.broadcast || words(reply).includes(ONCALL))).toEqual([]);

  await room.restart();
  expect(await room.sandbox.services.locks.all()).toEqual([]);
  await room.tap("approve");
  expect((await room.incident(id)).events.map(({ type }) => type)).toContain("Approved");
  expect(room.thread().length).toBeGreaterThan(replies.length);
  expect(room.cards()).toHaveLength(1);
});

// A start also reads the card's thread, to see whether the store was put back.
test.each([
  { replies: "kept", refused: ["message_not_found"] },
  { replies: "deleted", refused: ["thread_not_found", "message_not_found"] },
])(
  "a deletion that the bot never heard of is found when it next pages: replies $replies",
  async ({ replies, refused }) => {
    await room.begin();
    await room.http("POST", "/v1/alerts", { id: "a", vehicle: "KESTREL-1", summary: "Wheel 2 has stopped" });
    await deleteUnheard([...(replies === "deleted" ? room.thread() : []), room.card()]);
    await room.at(14);
    const refusals = room.sandbox.slack.refusals.splice(0).map(({ error }) => error);
    expect(refusals).toEqual(refused);
    expect(room.cards()).toHaveLength(1);
    expect(buttonsOf(room.card())).not.toEqual([]);
    expect(
      room
        .thread()
        .filter(({ broadcast }) => broadcast)
        .map(words)
        .join(),
    ).toContain("U0BACKUP");
  },
);

test("a CDM shared in a Slack Connect channel is assessed, or the thread says that it was not", async () => {
  await room.begin();
  const { slack } = room.sandbox;
  const share = async () => {
    const file = { name: "warning.cdm", bytes: Buffer.from(cdmText({})) };
    const { ts } = await slack.say({ userId: ONCALL, text: "", file });
    await room.sandbox.settle();
    return slack.messages().flatMap(({ threadTs, text }) => (threadTs === ts ? [text] : []));
  };
  slack.channel.isExtShared = true;
  slack.failNext("files.info", "unavailable");
  const said = [await share(), await share()];
  slack.channel.isExtShared = false;
  expect(said).toEqual([
    [expect.stringContaining("risk is unknown")],
    [expect.stringContaining("Filed under")],
  ]);
});

test("a dead socket shows everywhere, and the bot outlives a refused token and connects again", async () => {
  await room.begin();
  const { services, slack } = room.sandbox;
  let beats = 0;
  services.heartbeat = async () => void beats++;
  const token = slack.tokens.app;
  slack.tokens.app = "xapp-the-old-one-is-revoked";
  slack.disconnect();
  await expect.poll(() => slack.refusals.length, { timeout: 30_000 }).toBeGreaterThan(0);
  await sendHeartbeat(services);
  expect([await readiness(), beats]).toEqual([expect.stringMatching(/^503 .*Slack/), 0]);
  expect(await metrics()).toMatch(/\ngonogo_ready 0\n.*\ngonogo_slack_connected 0\n/s);
  await room.http("POST", "/v1/alerts", { id: "a", vehicle: "KESTREL-1", summary: "Wheel 2 has stopped" });
  expect(room.cards()).toHaveLength(1);

  slack.tokens.app = token;
  await expect.poll(readiness, { timeout: 30_000 }).toBe("200 ready");
  expect(new Set(slack.refusals.splice(0).map(({ error }) => error))).toEqual(new Set(["invalid_auth"]));
  expect(room.errors.splice(0).filter((line) => !line.includes("WebSocket error"))).toEqual([]);
  await room.tap("on_it");
  await sendHeartbeat(services);
  expect(beats).toBeGreaterThan(0);
  expect(await metrics()).toMatch(/\ngonogo_ready 1\n.*\ngonogo_slack_connected 1\n/s);
});

test("when Slack asks for a fresh socket, the bot stays ready and hears the next click", async () => {
  await room.begin();
  await room.http("POST", "/v1/alerts", { id: "a", vehicle: "KESTREL-1", summary: "Wheel 2 has stopped" });
  room.sandbox.slack.disconnect("refresh_requested");
  await room.tap("on_it");
  expect(await readiness()).toBe("200 ready");
});

test("the wait between attempts to connect doubles up to 15 s", () => {
  expect([1, 2, 3, 4, 5, 2000].map(reconnectWaitMs)).toEqual([1000, 2000, 4000, 8000, 15_000, 15_000]);
});
