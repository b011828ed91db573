import { expect, test } from "vitest";
import { interpolateState } from "../../physics/ephemeris/ephemeris.ts";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { followOrbit } from "../../physics/orbit/sunlight.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { DAY, MINUTE } from "../../physics/time.ts";
import { cdmText } from "../cdm-builder.ts";
import { buildOem, convertOemToXml } from "../oem-builder.ts";
import { controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();
const [{ tca, objects }] = readCdms(cdmText());

/** The orbit of the scenario's message, or one that is `lateS` behind it. */
const oemOf = ({ days = 1, lateS = 0, createdAt = T(0) } = {}) =>
  buildOem(
    [
      {
        from: T(0),
        to: T(0) + days * DAY,
        stepMs: 4 * MINUTE,
        sigmaM: 20,
        stateAt: followOrbit(objects[0].body, tca + lateS * 1000),
      },
    ],
    { createdAt },
  );
const put = (body, name = "kestrel-1") => room.http("PUT", `/v1/vehicles/${name}/ephemeris`, body);
const cardOf = (id) => room.cards().findIndex((card) => words(card).includes(id));
const nobodyThere = (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) });

test("an ephemeris outlasts a restart, is compared with each message, and gives files to screen before the go", async () => {
  await room.begin();
  expect((await put(convertOemToXml(oemOf({ days: 3.1 })))).json).toMatchObject({
    vehicle: "KESTREL-1",
    coverage: [{ from: new Date(T(0)).toISOString() }],
    hasCovariance: true,
    warnings: [],
  });
  expect(await put(oemOf().replace("EARTH", "MOON"))).toMatchObject({
    status: 400,
    json: { detail: expect.stringMatching(/line 7: CENTER_NAME/) },
  });
  expect((await put(oemOf(), "OSPREY")).status).toBe(404);
  await room.restart();

  await room.warn();
  expect(words(room.card())).not.toContain("from our own ephemeris");
  expect(room.said()).toMatch(
    /CDM-0412 from .* puts us \S+ m from our own ephemeris, within what the two covariances allow/,
  );
  const [oem, ocm] = ["oem", "ocm"].map((ending) => room.files().find(({ name }) => name.endsWith(ending)));
  expect(oem.title).toMatch(/The burn on offer on our ephemeris.*covers 3.0 days and not 7/);
  const textOf = (file) => room.sandbox.slack.fileBytes(file.id).toString();
  const movedM = norm(
    subtract(interpolateState(readOem(textOf(oem)), tca).positionM, objects[0].body.positionM),
  );
  expect(movedM).toBeGreaterThan(100);
  expect(textOf(ocm)).toMatch(/MESSAGE_ID += GONOGO-CANDIDATE-\d+-[0-9a-f]{12}\n/);
});

test("a message that our ephemeris contradicts is flagged, and no burn is flown on it without a person", async () => {
  await room.begin({ edit: nobodyThere });
  const { json } = await put(oemOf({ lateS: 3 }));
  expect(json.warnings).toEqual([expect.stringMatching(/Its ephemeris ends .* less than 3.0 days/)]);
  expect(room.card().text).toMatch(/cannot be used in full.*KESTREL-1: Its ephemeris ends/s);

  const id = await room.warn();
  expect(words(room.card(cardOf(id)))).toMatch(
    /⚠ The message puts us 2\d(\.\d)? km from our own ephemeris, more than the two covariances allow/,
  );
  expect((await room.incident(id)).tier).toBe("gated");

  await room.begin({ edit: nobodyThere });
  await put(oemOf({ days: 0.5 }));
  expect((await room.incident(await room.warn())).tier).toBe("auto");
});

test("a stale ephemeris is said to be so, and is not used", async () => {
  await room.begin();
  await put(oemOf({ lateS: 3, createdAt: T(0) - 4 * DAY }));
  const index = cardOf(await room.warn());
  expect(words(room.card(index))).toMatch(/⚠ Not compared with our ephemeris, which is 4.0 days old/);
  expect(room.files(index).filter(({ name }) => /\.o[ec]m$/.test(name))).toEqual([]);
});

test("ephemerides that predate a burn get one post between them, and then a line each in the digest", async () => {
  await room.begin({
    edit(fleet, vehicle) {
      fleet.sky.catalogs = [];
      fleet.vehicles.push({ ...structuredClone(vehicle), name: "KESTREL-2", catalogId: 70002 });
    },
  });
  const anonymous = oemOf({ days: 3.1 }).replace(/^(OBJECT_(NAME|ID) *=).*/gm, "$1 SAT");
  for (const name of ["kestrel-1", "kestrel-2"]) expect((await put(anonymous, name)).status).toBe(200);
  await room.at(30);
  for (const name of ["KESTREL-1", "KESTREL-2"]) await room.slash(`burn ${name} 0.05 2027-01-12 03:20`);
  await room.at(2 * 1440);

  const about = (messages) => messages.filter((one) => words(one).includes("predates our last burn"));
  expect(about(room.cards()).map(({ text }) => text)).toEqual([
    expect.stringMatching(/cannot be used in full.*KESTREL-1/s),
    ...Array(2).fill("Daily digest. Ephemerides not in full use: 2."),
  ]);
  const all = about(room.sandbox.slack.messages());
  expect(all.filter(({ threadTs }) => threadTs).map(words)).toEqual([expect.stringContaining("KESTREL-2")]);
  expect(all.map(words).join()).not.toContain("element set");
});
