import { describe, expect, it } from "vitest";
import { editedFleet } from "./edited-fleet.ts";

const BUS = `uplinkMin: 2
massKg: 40
companions: [7, 8]
link: { kind: yamcs, instance: ops, spaceSystem: /SAT }
`;
const ELECTRIC = `class: bus
massKg: 50
propulsion:
  status: working
  thrustN: 0.001
  capMps: 0.5
  budgetMps: 60
`;

async function read(own, { bus = BUS, electric = ELECTRIC } = {}) {
  const { vehicles } = await editedFleet({
    "classes/bus.yaml": () => bus,
    "classes/Electric.yml": () => electric,
    "vehicles/a.yaml": () => `name: A\ncatalogId: 1\nclass: electric\n${own}`,
    "vehicles/b.yaml": () => "name: B\ncatalogId: 2\nclass: ELECTRIC\n",
  });
  return vehicles;
}

describe("a vehicle with a class", () => {
  it("overrides it key by key, replaces its lists, and leaves other vehicles alone", async () => {
    const [a, b] = await read("propulsion: { budgetMps: 12 }\ncompanions: [9]");
    expect(a).toMatchObject({ massKg: 50, uplinkMin: 2, companions: [9], classes: ["Electric", "bus"] });
    expect(a.propulsion).toMatchObject({ thrustN: 0.001, budgetMps: 12 });
    expect(b).toMatchObject({ companions: [7, 8], propulsion: { budgetMps: 60 } });
  });

  it("drops a key with null, and takes nothing from a link of another kind", async () => {
    const [a] = await read("propulsion: null\nlink: { kind: manual }");
    expect([a.propulsion, a.link]).toEqual([undefined, { kind: "manual" }]);
  });

  it.each([
    ["a bad value of its own", "propulsion:\n  capMps: -1", {}, "a.yaml:5: propulsion.capMps"],
    ["a key left empty", "companions:", {}, "a.yaml:4: companions: is empty"],
    [
      "a bad value in its class",
      "propulsion: { capMps: 1 }",
      { electric: ELECTRIC.replace("0.001", "weak") },
      "Electric.yml:5: propulsion.thrustN",
    ],
    [
      "an unknown key two classes up",
      "colour: red",
      { bus: `${BUS}mas: 1` },
      /bus.yaml:5: mas.*\n.*a.yaml:4: colour/,
    ],
    ["a key that no file gives", "", { bus: "massKg: 1" }, "a.yaml:1: uplinkMin: is missing"],
    [
      "a name in a class",
      "",
      { bus: `${BUS}name: X` },
      "bus.yaml:5: name: belongs in each vehicle's own file",
    ],
    [
      "an unknown class",
      "",
      { electric: "class: buss" },
      /Electric.yml:1: class: .*"buss". There are: Electric, bus/,
    ],
    [
      "classes in a circle",
      "",
      { bus: `${BUS}class: electric` },
      "bus.yaml:5: class: Electric would be its own class",
    ],
  ])("is refused for %s, by file and line", async (_, own, classes, problem) => {
    await expect(read(own, classes)).rejects.toThrow(problem);
  });
});
