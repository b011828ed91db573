import { expect, test } from "vitest";
import { chooseMover } from "../../../policy/conjunction/own-pair.ts";
import { fleetWith } from "../incident/givens.ts";

test("an approach that needs no move yet goes to the vehicle that could make one", () => {
  const [able] = fleetWith().vehicles;
  const failed = { ...able, catalogId: 2, propulsion: { ...able.propulsion, status: "failed" as const } };
  const [canMove, cannot] = [{ vehicle: able, moves: [] }, { vehicle: failed }];
  expect(chooseMover([cannot, canMove]).catalogId).toBe(able.catalogId);
  expect(chooseMover([canMove, cannot]).catalogId).toBe(able.catalogId);
});
