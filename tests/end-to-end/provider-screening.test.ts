import { afterEach, expect, test } from "vitest";
import { interpolateState } from "../../physics/ephemeris/ephemeris.ts";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { readOem } from "../../physics/formats/oem/read.ts";
import { followOrbit } from "../../physics/orbit/sunlight.ts";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { DAY, iso, MINUTE } from "../../physics/time.ts";
import { cdmText } from "../cdm-builder.ts";
import { buildOem } from "../oem-builder.ts";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();
const [{ tca, objects }] = readCdms(cdmText());
const OEM = buildOem(
  [
    {
      from: T(0),
      to: T(0) + DAY / 2,
      stepMs: 4 * MINUTE,
      sigmaM: 20,
      stateAt: followOrbit(objects[0].body, tca),
    },
  ],
  { createdAt: T(0) },
);

const uploads = [];
afterEach(() => uploads.splice(0));

const putEphemeris = () => room.http("PUT", "/v1/vehicles/kestrel-1/ephemeris", OEM);
const cardIndex = () => room.cards().findIndex((card) => /KESTREL-1-0001/.test(words(card)));
const card = () => room.card(cardIndex());
const said = () => room.said(cardIndex());
const tap = (actionId, options) => room.tap(actionId, { on: card(), ...options });

/** A provider gives these answers to its uploads, in turn. Without any there is none to upload to. */
function connectProvider(answers) {
  const { services } = room.sandbox;
  const uploadCandidate = async (fileName) => answers[uploads.push(fileName) - 1] ?? answers.at(-1);
  if (answers) services.feeds = { ...NO_FEEDS, ...services.feeds, uploadCandidate };
}
const NO_FEEDS = {
  catalogFiles: () => [],
  health: () => [],
  refresh: async () => ({ stale: [] }),
  kp() {},
  typeOf() {},
  operational() {},
};
const ACCEPTED = { status: "accepted", batchId: "1" };

async function begin({ answers, edit, turnaroundMin = 20, hasEphemeris = true } = {}) {
  await room.begin({
    edit: (fleet, vehicle) => {
      vehicle.providerScreening = { turnaroundMin };
      edit?.(fleet, vehicle);
    },
  });
  connectProvider(answers);
  if (hasEphemeris) await putEphemeris();
}

/** A CDM about another object, from the screening of the latest candidate. */
function sendBack(overrides) {
  const name = said()
    .match(/GONOGO-CANDIDATE-\d+-[0-9a-f]{12}/g)
    .at(-1);
  const text = cdmText({
    messageId: "what-if",
    otherId: 41000,
    otherName: "DEBRIS 41000",
    tca: T(600),
    ...overrides,
  });
  return room.http("POST", "/v1/cdms", text.replace(/^(EPHEMERIS_NAME *=).*/m, `$1 ${name}`));
}

const sendPlannedBurn = (t) =>
  room.http("POST", "/v1/burns", {
    id: "SK-1",
    vehicle: "KESTREL-1",
    name: "Station-keeping",
    burns: [{ startAt: iso(T(130)), deltaVMps: { r: 0, t, n: 0 } }],
  });

/** Approves through a button that the card does not show. */
function forceApproval() {
  const forged = JSON.parse(JSON.stringify(card()).replaceAll('"screening_clear"', '"approve"'));
  return room.tap("approve", { on: forged });
}

test("the trajectory is uploaded once, and silence never lets a burn go, even on standing authority", async () => {
  await begin({ answers: [ACCEPTED], edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) }) });
  const id = await room.warn();
  expect((await room.incident(id)).tier).toBe("gated");
  expect(words(card())).toMatch(/waits for its screening.*has accepted the trajectory.*back by 03:22/s);
  expect(card().text).toContain("The screening should be back by 03:22");
  expect(buttonsOf(card())).not.toContain("approve");
  await forceApproval();
  expect(room.privateTo(ONCALL).at(-1).text).toContain("screening has not come back");

  await room.restart({ at: 25 });
  connectProvider([ACCEPTED]);
  await room.at(27);
  expect(uploads).toEqual([expect.stringMatching(/^GONOGO-CANDIDATE-99001-\w+\.ocm$/)]);
  await room.at(121);
  expect(room.sent()).toEqual([]);
  expect(new Set(uploads).size).toBe(uploads.length);
});

test("a red result is shown with the burn and needs a waiver, whose giver is in the summary", async () => {
  await begin();
  await room.warn();
  expect(words(card())).toContain("Send the provider the OEM or OCM in the thread");
  await tap("screening_clear");
  expect(buttonsOf(card())).toContain("approve");

  const cleared = structuredClone(card());
  await sendBack();
  expect(words(card())).toMatch(/screening is red.*With this burn, the provider finds DEBRIS 41000/s);
  expect(buttonsOf(card())).not.toContain("screening_clear");
  await tap("approve", { on: cleared });
  await tap("waive_screening", { as: SCIENTIST });
  expect(buttonsOf(card())).not.toContain("approve");

  await tap("waive_screening", { as: BACKUP });
  await room.fill("we can burn again before that one", BACKUP);
  await sendBack({ messageId: "update", createdAt: T(3) });
  await tap("approve");
  await room.at(121);
  expect(room.sent()).toEqual(["preheat", "burn"]);
  expect(said()).toMatch(/Decisions.*<@U0BACKUP> waived the provider's screening.*we can burn again/s);
});

test("a planned burn that changes needs a new screening, and is stopped by a red result after its go", async () => {
  await begin({ answers: [ACCEPTED] });
  await sendPlannedBurn(0.05);
  const first = structuredClone(card());
  await sendBack({ missM: 1000 });
  expect(words(card())).toMatch(/With this burn, the provider finds DEBRIS 41000.*green/);
  expect(buttonsOf(card())).toContain("approve");

  await sendPlannedBurn(0.06);
  await tap("screening_clear", { on: first });
  expect(buttonsOf(card())).not.toContain("approve");
  expect(words(card())).not.toContain("DEBRIS 41000");
  expect(uploads).toHaveLength(2);
  expect(room.files(cardIndex()).filter(({ name }) => name.endsWith("ocm"))).toHaveLength(2);

  await tap("screening_clear");
  await tap("approve");
  await sendBack({ messageId: "late" });
  await room.at(135);
  expect(room.sent()).toEqual([]);
  expect(said()).toMatch(/<@U0ONCALL>.*finds DEBRIS 41000.*screening found an approach that is red/s);
});

test("a burn is screened both with and without an approved planned burn, which our ephemeris may have", async () => {
  await begin({ answers: [ACCEPTED] });
  const startAt = T(300);
  await room.http("POST", "/v1/burns", {
    id: "SK-1",
    vehicle: "KESTREL-1",
    name: "Station-keeping",
    burns: [{ startAt: iso(startAt), deltaVMps: { r: 0, t: 0.05, n: 0 } }],
  });
  await tap("screening_clear");
  await tap("approve");
  uploads.splice(0);
  const id = await room.warn();
  expect(uploads).toEqual([expect.stringMatching(/-\w{12}\.ocm$/), uploads[0].replace(".ocm", "-2.ocm")]);

  const files = room
    .files(room.cards().findLastIndex((one) => words(one).includes(id)))
    .filter(({ name }) => name.endsWith("oem"));
  expect(files.map(({ title }) => title)).toEqual([
    expect.stringMatching(/One of 2 .* adds the approved burn of/),
    expect.stringMatching(/One of 2 .* adds no other/),
  ]);
  const [withIt, without] = files.map((file) => readOem(room.sandbox.slack.fileBytes(file.id).toString()));
  const apartM = (at) =>
    norm(subtract(interpolateState(withIt, at).positionM, interpolateState(without, at).positionM));
  expect(apartM(startAt - MINUTE)).toBeLessThan(1);
  // By Hill's equations it drifts by 3 Δv t, give or take 4 Δv / n.
  expect(Math.abs(apartM(startAt + 400 * MINUTE) - 3 * 0.05 * 400 * 60)).toBeLessThan(250);
});

test("a trajectory that never left is tried again, and one that may have left is not", async () => {
  const answers = [
    { status: "not_sent", reason: "no login" },
    { status: "unknown", reason: "it timed out" },
  ];
  await begin({ answers, hasEphemeris: false });
  await sendPlannedBurn(0.05);
  expect(words(card())).toContain("no trajectory to send the provider: the vehicle has no ephemeris");
  await putEphemeris();
  await room.at(8);
  expect(words(card())).toContain("could not be sent to the provider: no login");
  await room.at(70);
  expect(words(card())).toContain("not known whether the provider has the trajectory: it timed out");
  expect(uploads).toHaveLength(2);
});

test("the engineer on call is asked for a go in time for the provider to answer", async () => {
  const turnaroundMin = 240;
  await begin({
    turnaroundMin,
    hasEphemeris: false,
    edit: (_, vehicle) => Object.assign(vehicle, { commitLeadH: 0 }),
  });
  const id = await room.warn({ tca: T(600) });
  const { events } = await room.incident(id);
  const decideBy = Date.parse(events.find(({ type }) => type === "Judged").proposal.plan.decideBy);
  expect(decideBy - T(2)).toBeGreaterThan(turnaroundMin * MINUTE);
  await room.at((decideBy - T(0)) / MINUTE - turnaroundMin);
  const pages = (await room.incident(id)).events.filter(({ type }) => type === "Escalated");
  expect(pages.map(({ escalation }) => escalation.stage)).toEqual(expect.arrayContaining(["due", "backup"]));
});
