import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { cdmText } from "../cdm-builder.ts";
import { BACKUP, controlRoom, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const PROBLEM = expect.stringContaining("application/problem+json");

describe("the HTTP API", () => {
  test("everything under /v1 needs the token, and a stranger cannot reach the channel", async () => {
    await room.begin();
    for (const [method, path] of [
      ["POST", "/v1/cdms"],
      ["GET", "/v1/incidents"],
      ["GET", "/v1/nothing"],
    ]) {
      const body = method === "POST" ? "rubbish" : undefined;
      expect(await room.http(method, path, body, { authorization: "Bearer wrong" })).toMatchObject({
        status: 401,
        type: PROBLEM,
      });
    }
    expect((await room.http("GET", "/readyz", undefined, { authorization: "" })).status).toBe(200);
    expect(room.cards()).toEqual([]);
  });

  test.each(["application/json", "application/x-www-form-urlencoded", "text/xml; charset=utf-8", "nonsense"])(
    "a CDM is read although it is labelled %s",
    async (type) => {
      await room.begin();
      const { status, json } = await room.http("POST", "/v1/cdms", cdmText(), { "content-type": type });
      expect([status, json]).toEqual([202, { incidentIds: ["KESTREL-1-0001"] }]);
    },
  );

  test("a damaged message is refused with its field and line, and the channel is told at a limited rate", async () => {
    await room.begin();
    const damaged = cdmText().replace(/^X +=.*/m, "X = far [km]");
    const line = damaged.split("\n").indexOf("X = far [km]") + 1;
    expect(await room.http("POST", "/v1/cdms", damaged)).toMatchObject({
      status: 400,
      type: PROBLEM,
      json: { field: "X", line },
    });
    expect(room.card().text).toMatch(new RegExp(`risk is unknown.*line ${line}.*<@U0ONCALL>`, "s"));
    expect((await room.http("POST", "/v1/cdms", "")).status).toBe(400);
    expect(await room.http("POST", "/v1/cdms", "x".repeat(5_000_001))).toMatchObject({
      status: 413,
      type: PROBLEM,
    });
    for (let again = 0; again < 10; again++) await room.http("POST", "/v1/cdms", damaged);
    expect(room.cards()).toHaveLength(1);
    await room.at(8);
    expect(room.cards()).toHaveLength(2);
    expect(room.card(1).text).toMatch(/12 times.*5 MB/s);
  });

  test("incidents come in pages, newest first", async () => {
    await room.begin();
    for (const otherId of [1, 2, 3]) await room.warn({ otherId, missM: 2000 });
    const first = (await room.http("GET", "/v1/incidents?limit=2")).json;
    const rest = (await room.http("GET", `/v1/incidents?limit=2&before=${first.next}`)).json;
    expect([...first.incidents, ...rest.incidents].map(({ conjunction }) => conjunction.other.id)).toEqual([
      3, 2, 1,
    ]);
    expect(rest.next).toBeNull();
    expect(await room.http("GET", "/v1/incidents?limit=0")).toMatchObject({ status: 400, type: PROBLEM });
    expect(await room.http("GET", "/v1/incidents/none")).toMatchObject({ status: 404, type: PROBLEM });
  });

  test("an abort over HTTP needs a reason, works while Slack is down, and can be repeated", async () => {
    await room.begin();
    const path = `/v1/incidents/${await room.warn()}/abort`;
    await room.tap("approve");
    await room.at(50);
    expect((await room.http("POST", path, {})).status).toBe(400);
    expect((await room.http("POST", "/v1/incidents/none/abort", { reason: "x" })).status).toBe(404);
    room.sandbox.slack.down = true;
    for (let again = 0; again < 2; again++)
      expect((await room.http("POST", path, { reason: "Flight director" })).status).toBe(202);
    await room.at(60);
    expect(room.sent()).toEqual(["preheat", "heater_off"]);
    room.sandbox.slack.down = false;
    await expect.poll(room.said).toMatch(/Aborted over HTTP: Flight director.*Nothing is armed any more/s);
    room.errors.length = 0;
  });

  test("each event's hash covers its text and the hash before it, from the first on", async () => {
    await room.begin();
    const id = await room.warn();
    await room.tap("approve");
    const events = await room.sandbox.services.logs.eventsOf(id);
    let head = "0".repeat(64);
    for (const { hash, ...event } of events) {
      head = createHash("sha256")
        .update(head + JSON.stringify(event))
        .digest("hex");
      expect([event.format, hash]).toEqual([2, head]);
    }
    expect(events.map(({ type }) => type)).toContain("Authorised");
  });
});

describe("when Slack loses replies", () => {
  test.each(["chat.postMessage", "chat.update", "files.completeUploadExternal"])(
    "nothing is posted twice after %s",
    async (method) => {
      const run = async (fault) => {
        await room.begin();
        if (fault) room.sandbox.slack.failNext(method, fault, 2);
        await room.warn();
        await expect.poll(() => room.files().length).toBe(2);
        await expect.poll(() => room.said()).toContain("Computed brief");
        await room.tap("approve");
        await expect.poll(() => room.files().length).toBe(4);
        await room.sandbox.settle();
        // Files and the brief have lanes of their own, so only the other replies keep their order.
        const posts = room.sandbox.slack.messages().map(({ text, files }) => files?.[0].name ?? text);
        const apart = posts.filter((post) => /^Computed brief|^KESTREL-1-0001-/.test(post));
        return [...posts.filter((post) => !apart.includes(post)), ...apart.sort()];
      };
      expect(await run("lose_reply")).toEqual(await run());
      room.errors.length = 0;
    },
  );
});

describe("alerts", () => {
  const alert = {
    id: "a1",
    vehicle: "kestrel 1",
    summary: "Catalyst bed heater current is low",
    severity: "critical",
  };

  test("one that no runbook knows gets a card, the related records and a page; a repeat changes nothing", async () => {
    await room.begin();
    const first = await room.http("POST", "/v1/alerts", alert);
    expect(words(room.card())).toMatch(/<@U0ONCALL>.*NCR-002.*No runbook knows this alert/s);
    await room.tap("resolve");
    await room.fill("A sensor glitch");
    const said = room.sandbox.slack.messages().length;
    expect(await room.http("POST", "/v1/alerts", `\uFEFF${JSON.stringify(alert)}`)).toEqual(first);
    expect(room.sandbox.slack.messages()).toHaveLength(said);
    expect((await room.incident(first.json.incidentIds[0])).status).toBe("closed");
  });

  test("an alert's word alone commands nothing: the detector must see the fault too", async () => {
    await room.begin({ watched: true });
    await room.http("POST", "/v1/alerts", { ...alert, fault: "weak-cells" });
    await room.at(120);
    expect(words(room.card())).toContain("The weak-cells detector does not see this in telemetry");
    expect(room.sent()).toEqual([]);
  });

  test("one that lacks a field is refused with the field's name", async () => {
    await room.begin();
    const { status, json } = await room.http("POST", "/v1/alerts", { id: "a", summary: "b" });
    expect([status, json.detail]).toEqual([400, expect.stringContaining("vehicle")]);
  });

  test("missing telemetry is reported, and never read as healthy", async () => {
    await room.begin({ watched: true, linking: (link) => ({ ...link, history: async () => [] }) });
    expect(room.card().text).toMatch(/telemetry/i);
  });
});

describe("the team", () => {
  test("a takeover moves open incidents to the new engineer, and survives a restart", async () => {
    await room.begin();
    await room.warn();
    expect(await room.slash("oncall take 2h", SCIENTIST)).toContain("Only the approvers");
    await room.slash("oncall take 2h", BACKUP);
    expect(room.said()).toContain("<@U0BACKUP> KESTREL-1: you are now on call");
    await room.restart({ at: 5 });
    expect(await room.slash("oncall")).toMatch(/Now to 05:02 UTC: <@U0BACKUP>.*05:02 UTC to .*<@U0ONCALL>/s);
  });

  test("a gap in the rota is announced ahead of time, once", async () => {
    const edit = (fleet) => {
      Object.assign(fleet.rota.dated[0], { to: T(3 * 1440) });
      fleet.vehicles = [];
    };
    await room.begin({ edit });
    await room.at(1741);
    await room.restart();
    expect(room.cards().map(words)).toEqual([
      expect.stringMatching(/Gaps in the rota.*15 Jan 03:00 UTC to 16 Jan 00:00 UTC/s),
    ]);
  });

  test("a vehicle's accepted defects are listed with what they change", async () => {
    await room.begin({ set: [] });
    expect(await room.slash("vehicle KESTREL-1", SCIENTIST)).toMatch(/NCR-002.*43\.4 min/s);
    expect(await room.slash("vehicle nonesuch")).toContain("Name a vehicle: KESTREL-1");
    expect(await room.slash("constructor")).toContain("/gonogo oncall");
  });

  test("an incident that traced to the build record drafts a nonconformance, which is exported once accepted", async () => {
    await room.begin({ set: [] });
    await room.warn();
    await room.tap("approve");
    await room.at(80);
    await room.tap("accept", {
      on: room.thread().find(({ text }) => text.includes("Draft flight nonconformance")),
    });
    const file = room.files().find(({ name }) => name.endsWith(".csv"));
    expect(room.sandbox.slack.fileBytes(file.id).toString()).toMatch(/FNC-KESTREL-1-0001.*NCR-002/s);
  });
});
