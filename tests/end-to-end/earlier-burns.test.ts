import { describe, expect, test } from "vitest";
import { applyBurns } from "../../physics/avoidance/burn.ts";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../physics/formats/cdm/conjunction.ts";
import { add, norm, scale, subtract } from "../../physics/orbit/vector.ts";
import { encounterPlane, pc2d } from "../../physics/probability/encounter-plane.ts";
import { cdmText } from "../cdm-builder.ts";
import { buttonsOf, controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();

const nobodyOnCall = (fleet) => Object.assign(fleet.rota.dated[0], { from: T(500) });

/** Nobody is on call, and the vehicle has scheduled burns, each given as its minute and its size. */
const aloneWithBurns =
  (...burns) =>
  (fleet, vehicle) => {
    nobodyOnCall(fleet);
    vehicle.schedule = burns.map(([at, deltaVMps]) => ({
      name: "trim",
      from: T(at),
      to: T(at + 1),
      deltaVMps,
      powerW: 0,
      sheddable: false,
    }));
  };

const tierOf = async (id) => (await room.incident(id)).tier;

describe("a burn flown outside Gonogo", () => {
  test("leaves a burn on offer that works whichever way it went, and later messages still count", async () => {
    await room.begin();
    const id = await room.warn();
    await room.slash("burn kestrel-1 0.02");
    expect(words(room.card())).toMatch(/may lack the burn of 0\.02 m\/s.*meets its target either way/);
    expect(buttonsOf(room.card())).toContain("approve");

    await room.at(5);
    await room.warn({ messageId: "later", createdAt: T(5), missM: 170 });
    expect((await room.incident(id)).conjunction.messageId).toBe("later");
    await room.tap("approve");
    await room.at(119);
    expect(room.sent()).toEqual(["preheat", "burn"]);
  });

  test("that could undo an approved burn makes it lapse, and a person is asked again with the doubt", async () => {
    await room.begin();
    const id = await room.warn();
    await room.tap("approve");
    await room.slash("burn kestrel-1 2.5");
    expect(room.said()).toContain("The approval has lapsed");
    expect(await tierOf(id)).toBe("gated");
    expect(words(room.card())).toMatch(/may lack the burn of 2\.5.*could then be/);
  });
});

describe("a scheduled burn before closest approach", () => {
  test("seven times the size of the avoidance burn needs a person", async () => {
    await room.begin({ edit: aloneWithBurns([90, 1.1]) });
    expect(await tierOf(await room.warn())).toBe("gated");
    expect(words(room.card())).toMatch(/needs a go because .*may lack the scheduled trim of 1\.1/);
    await room.at(119);
    expect(room.sent()).toEqual([]);
  });

  test("small and daily does not stop a vehicle from avoiding on its own", async () => {
    await room.begin({ edit: aloneWithBurns([-1430, 0.005], [10, 0.005], [1450, 0.005]) });
    expect(await tierOf(await room.warn())).toBe("auto");
    await room.at(119);
    expect(room.sent()).toEqual(["preheat", "burn"]);
  });
});

describe("an avoidance burn", () => {
  test("is added to a message about another object that predates it", async () => {
    await room.begin();
    await room.warn();
    await room.tap("approve");
    await room.at(80);
    await room.warn({
      messageId: "late",
      otherId: 777,
      otherName: "SECOND DEB",
      createdAt: T(60),
      tca: T(310),
    });
    expect(room.card(1).text).toContain("cleared by another burn");
    expect(room.card(1).text).not.toContain("<@");
  });

  test("makes a green message that predates it red, if it has moved us into that object's way", async () => {
    await room.begin();
    await room.warn();
    await room.tap("approve");
    await room.at(80);
    let text = cdmText({
      messageId: "late",
      otherId: 777,
      otherName: "SECOND DEB",
      createdAt: T(60),
      tca: T(310),
    });
    const before = conjunctionOf(readCdms(text)[0], 0, 6);
    const burn = (await room.sandbox.services.logs.eventsOf("KESTREL-1-0001")).find(
      ({ type }) => type === "BurnFlown",
    ).burn;
    const { axes, missM: left } = encounterPlane(applyBurns(before, [burn]));
    const shiftM = add(scale(axes[0], left[0]), scale(axes[1], left[1]));
    for (const [index, axis] of ["X", "Y", "Z"].entries()) {
      const shifted = (_, head, km) => `${head} ${Number(km) - shiftM[index] / 1000} `;
      text = text.replace(new RegExp(`(OBJECT2.*\\n${axis} +=)([^[]*)`, "s"), shifted);
    }
    const moved = conjunctionOf(readCdms(text)[0], 0, 6);
    const missM = norm(subtract(moved.other.positionM, moved.ours.positionM));
    text = text.replace(/^(MISS_DISTANCE *=).*/m, `$1 ${missM}`).replace(/^COLLISION_PROB.*\n/gm, "");
    expect(pc2d(conjunctionOf(readCdms(text)[0], 0, 6))).toBeLessThan(1e-7);

    await room.http("POST", "/v1/cdms", text);
    expect(words(room.card(1))).toMatch(/🔴.*With that added/s);
    expect(buttonsOf(room.card(1))).toContain("approve");
  });

  test("that falls short is followed by the offer of another, without waiting for new tracking", async () => {
    await room.begin({
      linking: () => undefined,
      edit: (_, vehicle) => {
        vehicle.heater = undefined;
        vehicle.actions.collision_avoidance_burn.steps.preheat = undefined;
      },
    });
    const id = await room.warn();
    await room.tap("approve");
    await room.at(70);
    await room.tap("claim");
    await room.tap("sent", { on: room.privateTo("U0ONCALL").at(-1) });
    await room.at(77);
    await room.tap("flown");
    await room.fill("0.001");
    expect(room.said()).toContain("That is still red");
    expect(await tierOf(id)).toBe("gated");
    expect(words(room.card())).toContain("With that added");
    expect(buttonsOf(room.card())).toContain("approve");
  });
});

describe("nothing burns on standing authority", () => {
  const later = { messageId: "2", createdAt: T(2.5) };
  const withEphemeris = (name, overrides) =>
    cdmText(overrides).replace(/^(EPHEMERIS_NAME *=).*/m, `$1 ${name}`);

  test.each([
    [
      "when another id with the same state is green",
      cdmText({ ...later, otherId: 58322, missM: 900 }),
      "may be the same object",
    ],
    [
      "when a what-if of our trajectory is red",
      withEphemeris("CANDIDATE", { ...later, otherId: 5, tca: T(400) }),
      "what-if of our trajectory is red",
    ],
  ])("%s", async (_, message, reason) => {
    await room.begin({ edit: nobodyOnCall });
    await room.warn();
    await room.http("POST", "/v1/cdms", message);
    await room.at(119);
    expect(room.said()).toContain(reason);
    expect(room.sent()).toEqual([]);
  });
});
