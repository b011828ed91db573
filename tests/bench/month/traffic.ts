import { DAY, HOUR, iso, MINUTE } from "../../../physics/time.ts";
import { cdmText } from "../../cdm-builder.ts";

// What comes in to a fleet over a month. It is the same at every run.

/** A Monday. */
export const START = Date.parse("2027-01-04T00:00:00Z");

const UPDATES = 8;
const UPDATE_EVERY = 8 * HOUR;

const RED_MISSES_M = [620, 450, 330, 190, 185, 180, 175, 170];
const MISS_AFTER_BURN_M = 2500;

const REDS = [
  { vehicle: "CHEM-1", tcaDay: 2.8, isIgnored: true },
  { vehicle: "EP-5", tcaDay: 10.6 },
  { vehicle: "CHEM-2", tcaDay: 17.4 },
  { vehicle: "EP-7", tcaDay: 25.7 },
];

const PLANNED_BURNS = [1.4, 8.4, 9.4, 15.4, 16.4, 22.4, 23.4, 29.4].map((day, index) => ({
  vehicle: ["EP-1", "CHEM-2", "EP-2", "EP-4"][index % 4],
  at: START + Math.round(day * DAY),
}));

const minuteOf = (day: number) => Math.round((day * DAY) / MINUTE);
const stepAt = (day: number, before: number, after: number) =>
  [before, after].map((value) => ({ atMin: minuteOf(day), value }));

/** EP-3 has three faults that its runbooks know. Every other vehicle keeps each channel's first value. */
export const TRUTH = {
  vehicles: ["EP-3"],
  channels: {
    safeMode: stepAt(2.3, 0, 1),
    gnssFix: stepAt(11.5, 1, 0),
    wheelRpm: stepAt(23.1, 2400, 5900),
    busVoltageV: [{ atMin: 0, value: 16.2 }],
    torquersOn: [{ atMin: 0, value: 0 }],
    gnssPowered: [{ atMin: 0, value: 1 }],
    backupRadio: [{ atMin: 0, value: 0 }],
  },
};

/** The generator of Park and Miller. */
function seedRandom(seed: number) {
  let state = seed;
  return (low: number, high: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return low + ((high - low) * state) / 2_147_483_647;
  };
}

/** One approach in ten is yellow for a while, and a quarter of those are still yellow at the end. */
function drawMisses(between): number[] {
  const updates = Array.from({ length: UPDATES }, (_, update) => update);
  if (between(0, 1) > 0.1) {
    const missM = between(900, 9000);
    return updates.map(() => missM * between(0.9, 1.1));
  }
  const [nearestM, nearestAt] = [between(290, 420), between(0, 1) < 0.25 ? UPDATES - 1 : between(2, 4)];
  return updates.map((update) => nearestM + 70 * Math.abs(update - nearestAt));
}

/** The messages of one approach. `hasBurned` says whether a vehicle has burned in a span, which later tracking shows. */
function listUpdates({ vehicle, otherId, tca, misses }, hasBurned) {
  return misses.map((missM, update) => {
    const at = tca - (UPDATES - update) * UPDATE_EVERY + 2 * HOUR;
    const isAvoided = () => misses === RED_MISSES_M && hasBurned(vehicle.name, tca - 3 * DAY, at - HOUR);
    const write = () =>
      cdmText({
        messageId: `CDM-${otherId}-${update}`,
        createdAt: at,
        tca,
        ourId: vehicle.catalogId,
        ourName: vehicle.name,
        otherId,
        otherName: `DEBRIS ${otherId}`,
        missM: Math.round(isAvoided() ? MISS_AFTER_BURN_M : missM),
      });
    return { at, path: "/v1/cdms", write };
  });
}

function requestBurn({ vehicle, at }) {
  const burns = [{ startAt: iso(at + 5 * HOUR), deltaVMps: { t: 0.02 } }];
  return { at, path: "/v1/burns", write: () => ({ vehicle, name: "Station-keeping", burns }) };
}

/** Every request in order, and the red approaches with the span for which each is red. */
export function listTraffic({ vehicles }, { days, cdmsPerDay }, hasBurned) {
  const between = seedRandom(2027);
  const gap = (UPDATES * DAY) / cdmsPerDay;
  const ordinary = Array.from({ length: Math.ceil(((days + 3) * DAY) / gap) }, (_, index) => ({
    vehicle: vehicles[Math.floor(between(0, vehicles.length))],
    otherId: 20_000 + index,
    tca: START + Math.round((index + between(0, 1)) * gap),
    misses: drawMisses(between),
  }));
  const reds = REDS.map(({ vehicle, tcaDay, isIgnored }, index) => ({
    vehicle: vehicles.find(({ name }) => name === vehicle),
    otherId: 10_000 + index,
    tca: START + Math.round(tcaDay * DAY),
    misses: RED_MISSES_M,
    isIgnored,
  }));
  const updatesWhileRed = RED_MISSES_M.filter((missM) => missM < 200).length;
  return {
    reds: reds.map((red) => ({ ...red, from: red.tca - updatesWhileRed * UPDATE_EVERY, to: red.tca })),
    requests: [
      ...[...ordinary, ...reds].flatMap((approach) => listUpdates(approach, hasBurned)),
      ...PLANNED_BURNS.map(requestBurn),
    ]
      .filter(({ at }) => START <= at && at < START + days * DAY)
      .sort((a, b) => a.at - b.at),
  };
}
