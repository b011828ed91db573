import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cdmText } from "../cdm-builder.ts";
import { buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const GREEN = 1000;
const DAY_MIN = 1440;

const post = async (text) => (await room.http("POST", "/v1/cdms", text)).json.incidentIds[0];
const postCase = (name) => post(readFileSync(new URL(`../cases/${name}.cdm`, import.meta.url), "utf8"));
const levelOf = async (id) => (await room.incident(id)).conjunction.level;

/** A message that screens an ephemeris of ours, of this kind in Space-Track's naming. */
const ownEphemeris = (overrides = {}, kind = "operational") =>
  cdmText(overrides).replace(
    /^(EPHEMERIS_NAME *=).*/m,
    `$1 MEME_99001_KESTREL1_0120200_${kind}_note_UNCLASSIFIED`,
  );

describe("series of messages", () => {
  test("a green from the catalogue leaves a red from our ephemeris standing, until an approver sets it aside", async () => {
    await room.begin();
    const id = await postCase("own-ephemeris-red");
    await room.at(8);
    await postCase("catalogue-green");
    expect(await levelOf(id)).toBe("red");
    expect(buttonsOf(room.card())).toContain("approve");
    expect(words(room.card())).toContain("SAMPLE-SSA, catalogue orbits: green");
    expect(room.said()).toContain("It is another series");

    await room.tap("options");
    const card = { ...room.card(), blocks: room.sandbox.slack.modalOf(ONCALL).blocks };
    await room.tap("set_aside", { as: SCIENTIST, on: card });
    expect(await levelOf(id)).toBe("red");
    await room.tapOther("set_aside");
    expect(await levelOf(id)).toBe("green");
    expect(room.said()).toMatch(/was set aside by <@U0ONCALL>.*Now green, was red/s);

    await post(ownEphemeris({ messageId: "again", createdAt: T(8) }));
    await room.tap("set_aside", { on: card });
    expect(await levelOf(id)).toBe("red");
  });

  test("a new upload of our ephemeris is the same series", async () => {
    await room.begin();
    const id = await post(ownEphemeris());
    await post(ownEphemeris({ messageId: "2", createdAt: T(3), missM: GREEN }, "OPER"));
    expect(await levelOf(id)).toBe("green");
  });

  test("a what-if neither cancels a red nor raises one, and is shown with the burn that it tested", async () => {
    await room.begin();
    const id = await post(ownEphemeris({ messageId: "red what-if", createdAt: T(0) }, "Special"));
    expect(room.cards()).toEqual([]);
    await post(ownEphemeris());
    await post(ownEphemeris({ messageId: "what-if", createdAt: T(3), missM: 1200 }, "Special"));
    expect((await room.incident(id)).conjunction).toMatchObject({ messageId: "CDM-0412", level: "red" });
    expect(words(room.card())).toMatch(/What-if of our trajectory, nearest to the burn .*green/);
  });

  test.each([
    ["stops being live when another was renewed", 600, "green"],
    ["stays live when the others are silent too", 3, "red"],
  ])("a series that is silent for a day %s", async (_, renewedAt, level) => {
    await room.begin();
    const tca = T(3 * DAY_MIN);
    const id = await post(ownEphemeris({ tca }));
    await room.at(renewedAt);
    await room.warn({ messageId: "2", createdAt: T(renewedAt), tca, missM: GREEN });
    await room.at(DAY_MIN);
    expect(await levelOf(id)).toBe("red");
    await room.at(DAY_MIN + 3);
    expect(await levelOf(id)).toBe(level);
    expect(room.said().includes("is no longer live: it has been silent since")).toBe(level === "green");
  });

  test("a green that its originator calls red gets a card with both figures", async () => {
    await room.begin();
    await room.at(8);
    await postCase("originator-says-red");
    expect(words(room.card())).toMatch(/SAMPLE-SSA says red, Pc 2\.1e-3\. Ours is .*, green/);
  });
});

describe("an object that is renumbered", () => {
  test("stays one event, which its new id can clear", async () => {
    await room.begin();
    const id = await postCase("temporary-id-red");
    await room.at(8);
    expect(await postCase("catalogue-green")).toBe(id);
    expect(await levelOf(id)).toBe("green");
    expect(room.said()).toContain("UNKNOWN (87123) is now listed as DEBRIS 58321");
    expect(await room.warn({ messageId: "later", createdAt: T(9) })).toBe(id);
  });

  test("and cleared is not avoided on standing authority", async () => {
    await room.begin({ edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) }) });
    expect((await room.incident(await postCase("temporary-id-red"))).tier).toBe("auto");
    await room.at(8);
    await postCase("catalogue-green");
    await room.at(119);
    expect(room.sent()).toEqual([]);
    expect(room.said()).toContain("the risk has cleared");
  });

  test("a provisional track does not clear a catalogued object, and two catalogued objects are two events", async () => {
    await room.begin();
    const id = await room.warn();
    const green = { createdAt: T(3), missM: GREEN };
    expect(await room.warn({ ...green, messageId: "2", otherId: 87123, otherName: "UNKNOWN" })).toBe(id);
    expect(await room.warn({ ...green, messageId: "3", otherId: 58322 })).not.toBe(id);
    expect(await levelOf(id)).toBe("red");
  });
});

describe("a red approach with no burn on offer", () => {
  const noThruster = (_, vehicle) => Object.assign(vehicle.propulsion, { status: "failed" });

  test("has reached everyone by the commit point, 12 hours ahead", async () => {
    await room.begin({ edit: noThruster });
    await room.warn({ tca: T(DAY_MIN) });
    await room.at(690);
    expect(room.said()).not.toContain("<@U0BACKUP>");
    await room.at(701);
    expect(room.said()).toContain("<@U0BACKUP>");
  });

  test("reaches the backup in ten minutes when the commit point has passed", async () => {
    await room.begin({ edit: noThruster });
    await room.warn();
    await room.at(13);
    expect(room.said()).toContain("<@U0BACKUP>");
    await room.at(40);
    await room.tap("on_it");
    expect(words(room.card())).toContain("is on it");
  });
});
