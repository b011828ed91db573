import { expect, it } from "vitest";
import { findVehicleSunlight, predictVehiclePasses } from "../../../physics/ephemeris/best-orbit.ts";
import { readOem } from "../../../physics/formats/oem/read.ts";
import { predictPasses } from "../../../physics/orbit/passes.ts";
import { findSunlitSpans } from "../../../physics/orbit/sunlight.ts";
import { buildEphemerisTracks } from "../../../physics/screening/ephemeris-track.ts";
import { screenFleet } from "../../../physics/screening/fleet-screen.ts";
import { screen } from "../../../physics/screening/screen.ts";
import { coastingTrack } from "../../../physics/screening/track.ts";
import { DAY, HOUR, SECOND } from "../../../physics/time.ts";
import { catalogWith } from "../../catalog-builder.ts";
import { buildOem, LOW_ORBIT_EPOCH, lowOrbitAt } from "../../oem-builder.ts";
import { drawSet, START, seeded } from "../screening/skies.ts";

const SPAN = { from: START, to: START + 18 * HOUR };

function buildSky(ours, others) {
  const draw = seeded(7);
  const sets = Array.from({ length: 400 }, (_, index) =>
    drawSet(others[index % others.length], index + 2, draw),
  );
  const catalog = catalogWith(drawSet(ours, 1, draw), ...sets);
  const ephemerisOver = (span) => readOem(buildOem([{ ...span, stateAt: (at) => catalog.stateAt(1, at) }]));
  return { catalog, ephemerisOver };
}

it.each([
  ["round", ["round", "eccentric", "retrograde"], 300],
  ["equatorial", ["equatorial", "round"], 100],
  ["eccentric", ["round", "eccentric", "transfer"], 900],
  ["transfer", ["round", "transfer", "half-day"], 3000],
  ["geostationary", ["geostationary"], 2000],
])("finds on the ephemeris of a %s orbit what its element set finds", (ours, others, thresholdKm) => {
  const { catalog, ephemerisOver } = buildSky(ours, others);
  const search = (tracks) => screen(tracks, catalog.objects, thresholdKm * 1000);
  const expected = search([coastingTrack(catalog.get(1), SPAN)]);
  const found = search(buildEphemerisTracks(ephemerisOver(SPAN), SPAN, catalog.get(1)));
  expect(expected.length).toBeGreaterThan(3);
  expect(found.map(({ other }) => other.id).sort()).toEqual(expected.map(({ other }) => other.id).sort());
  for (const { other, tca, missM } of expected) {
    const nearest = Math.min(
      ...found.filter((pass) => pass.other === other).map((pass) => Math.abs(pass.missM - missM)),
    );
    expect(nearest, `${other.id} at ${tca}`).toBeLessThan(ours === "round" ? 1 : 20);
  }
});

it("screens a fleet on the element set where the ephemeris stops, and names a vehicle that has neither", () => {
  const { catalog, ephemerisOver } = buildSky("round", ["round"]);
  const [whole, half] = [ephemerisOver(SPAN), ephemerisOver({ ...SPAN, to: START + 9 * HOUR })];
  const vehicles = [
    [1, half],
    [9001, half],
    [9002, whole],
  ].map(([id, ephemeris]) => ({ id, ephemeris, companions: [1], hbrM: 10 }));
  expect(screenFleet(catalog, { vehicles, span: SPAN }).missing).toEqual([9001]);
});

it("takes passes and sunlight from the ephemeris, and promises none where nothing is known", () => {
  const from = LOW_ORBIT_EPOCH + 6 * DAY;
  const [known, span] = [
    { from, to: from + 6 * HOUR },
    { from, to: from + 12 * HOUR },
  ];
  const ephemeris = readOem(buildOem([{ ...known, stateAt: lowOrbitAt }]));
  const stations = [
    { name: "Svalbard", latitudeDeg: 78.2, longitudeDeg: 15.4, altitudeM: 0, minElevationDeg: 5 },
  ];
  const fallback = { at: LOW_ORBIT_EPOCH, state: lowOrbitAt(LOW_ORBIT_EPOCH) };

  const truth = predictPasses(stations, lowOrbitAt, known);
  expect(predictVehiclePasses(stations, { ephemeris }, span)).toEqual(truth);
  expect(findVehicleSunlight({ ephemeris }, span)).toEqual(findSunlitSpans(lowOrbitAt, known));
  const mixed = predictVehiclePasses(stations, { ephemeris, fallback }, span);
  expect(mixed[0]).toEqual(truth[0]);
  expect(mixed.at(-1).from).toBeGreaterThan(known.to);
  // Six days of drag have moved the passes of the old state.
  expect(
    Math.abs(predictVehiclePasses(stations, { fallback }, span)[0].from - truth[0].from),
  ).toBeGreaterThan(10 * SECOND);
  expect(predictVehiclePasses(stations, { ephemeris }, { from: span.to, to: span.to + DAY })).toBeUndefined();
});
