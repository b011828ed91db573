const STANDARD_CC_PER_MBAR_L = 1000 / 1013.25;

/** Units that convert into one another, each with its size in the first of its kind. */
const KINDS: Record<string, number>[] = [
  {
    Ω: 1,
    ohm: 1,
    ohms: 1,
    mΩ: 1e-3,
    mohm: 1e-3,
    mOhm: 1e-3,
    milliohm: 1e-3,
    kΩ: 1e3,
    kohm: 1e3,
    MΩ: 1e6,
    Mohm: 1e6,
    MOhm: 1e6,
  },
  { Ah: 1, mAh: 1e-3 },
  {
    "scc/s": 1,
    "scc/sec": 1,
    sccs: 1,
    "atmcc/s": 1,
    sccm: 1 / 60,
    "scc/min": 1 / 60,
    "scc/h": 1 / 3600,
    "mbarL/s": STANDARD_CC_PER_MBAR_L,
    "Pam3/s": 10 * STANDARD_CC_PER_MBAR_L,
  },
  { "°": 1, deg: 1, degrees: 1, arcmin: 1 / 60, arcsec: 1 / 3600, rad: 180 / Math.PI, mrad: 0.18 / Math.PI },
  { m: 1, cm: 1e-2, mm: 1e-3, μm: 1e-6, um: 1e-6, micron: 1e-6, nm: 1e-9, in: 0.0254, mil: 2.54e-5 },
  { kg: 1, g: 1e-3, lb: 0.45359237 },
  { Pa: 1, kPa: 1e3, MPa: 1e6, mbar: 100, bar: 1e5, psi: 6894.757293, psia: 6894.757293 },
  { N: 1, mN: 1e-3, μN: 1e-6, uN: 1e-6 },
  { V: 1, mV: 1e-3 },
  { A: 1, mA: 1e-3 },
  { W: 1, mW: 1e-3, kW: 1e3 },
  { Hz: 1, kHz: 1e3, MHz: 1e6, GHz: 1e9 },
  { s: 1, ms: 1e-3, min: 60, minutes: 60, h: 3600 },
  { "°C": 1, degC: 1, C: 1 },
  { "%": 1, percent: 1, pct: 1 },
];

/** Ω and µ each have two code points, and a product of units has many spellings. */
const spelling = (unit: string): string => unit.normalize("NFKC").replace(/[\s·⋅*^]/g, "");

/** Letter case is forgiven only where it cannot turn milli into mega. */
function sizeIn(kind: Record<string, number>, unit: string): number | undefined {
  const alike = Object.entries(kind).filter(([name]) => name.toLowerCase() === unit.toLowerCase());
  const exact = alike.find(([name]) => name === unit);
  const couldBeEither = /^m(Ω|ω|ohm|w|hz|pa|n)$/i.test(unit);
  return (exact ?? (couldBeEither ? undefined : alike[0]))?.[1];
}

/** A value in another unit, or undefined if the two are not known to measure the same thing. */
export function convertUnit(value: number, fromUnit: string, toUnit: string): number | undefined {
  const [from, to] = [spelling(fromUnit), spelling(toUnit)];
  if (from === to) return value;
  for (const kind of KINDS) {
    const [fromSize, toSize] = [sizeIn(kind, from), sizeIn(kind, to)];
    if (fromSize && toSize) return Number(((value * fromSize) / toSize).toPrecision(12));
  }
  return undefined;
}
