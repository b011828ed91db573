import type { ElementSet } from "../../../physics/formats/element-set.ts";
import { DAY } from "../../../physics/time.ts";
import { elementSet } from "../../catalog-builder.ts";

export const START = Date.parse("2027-01-12T03:00:00Z");

/** Gives numbers spread evenly between two limits, the same ones for the same seed (Park and Miller). */
type Draw = (least: number, most: number) => number;

export function seeded(seed: number): Draw {
  let state = (seed * 7919 * 48_271) % 2_147_483_647;
  return (least, most) => {
    state = (state * 48_271) % 2_147_483_647;
    return least + (state / 2_147_483_647) * (most - least);
  };
}

/** An orbit by its lowest and highest points. */
function heights(perigeeKm: number, apogeeKm: number) {
  const axisKm = 6378 + (perigeeKm + apogeeKm) / 2;
  return {
    revolutionsPerDay: (86_400 / (2 * Math.PI)) * Math.sqrt(398_600 / axisKm ** 3),
    eccentricity: Math.abs(apogeeKm - perigeeKm) / (2 * axisKm),
  };
}

/** Kinds of orbit that each strain a different bound. */
export const KINDS = {
  round: (draw) => heights(draw(500, 560), draw(500, 560)),
  eccentric: (draw) => ({ ...heights(draw(200, 500), draw(600, 9000)), bstar: draw(0, 0.003) }),
  transfer: (draw) => ({ ...heights(draw(150, 600), draw(18_000, 42_000)), bstar: draw(0, 0.005) }),
  "half-day": (draw) => ({
    revolutionsPerDay: draw(1.95, 2.05),
    eccentricity: draw(0.6, 0.745),
    inclinationDeg: draw(62, 65),
  }),
  "far-flung": (draw) => heights(draw(300, 5000), draw(60_000, 250_000)),
  geostationary: (draw) => ({
    revolutionsPerDay: draw(0.995, 1.01),
    eccentricity: draw(0, 0.04) ** 2,
    inclinationDeg: draw(0, 2.5) ** 3,
  }),
  decaying: (draw) => ({ ...heights(draw(170, 330), draw(200, 420)), bstar: draw(-0.001, 0.006) }),
  equatorial: (draw) => ({ ...heights(draw(500, 540), draw(500, 600)), inclinationDeg: draw(0, 1) ** 4 }),
  retrograde: (draw) => ({
    ...heights(draw(500, 540), draw(500, 600)),
    inclinationDeg: 180 - draw(0, 2) ** 5,
  }),
  "co-orbital": (draw) => ({
    epoch: START - DAY,
    revolutionsPerDay: draw(15.149, 15.151),
    eccentricity: draw(0, 0.0004),
    inclinationDeg: draw(97.49, 97.51),
    nodeDeg: draw(10, 10.02),
    perigeeDeg: 90,
    meanAnomalyDeg: draw(20, 20.3),
  }),
  old: (draw) => ({
    ...heights(draw(450, 650), draw(500, 900)),
    epoch: START - draw(-60, 400) * DAY,
    bstar: draw(-0.001, 0.003),
  }),
} satisfies Record<string, (draw: Draw) => Partial<ElementSet>>;

export type Kind = keyof typeof KINDS;

/** An orbit of some kind, with whatever the kind leaves open drawn at random. */
export const drawSet = (kind: Kind, id: number, draw: Draw): ElementSet =>
  elementSet({
    id,
    epoch: START - draw(-1, 8) * DAY,
    inclinationDeg: draw(0, 180),
    nodeDeg: draw(0, 360),
    perigeeDeg: draw(0, 360),
    meanAnomalyDeg: draw(0, 360),
    bstar: draw(0, 0.0005),
    ...KINDS[kind](draw),
  });
