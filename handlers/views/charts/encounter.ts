import * as Plot from "@observablehq/plot";
import { missOf } from "../../../physics/avoidance/closest-approach.ts";
import { estimateProbability } from "../../../physics/probability/choose-method.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import {
  LEAST_SIGMA_IN_RADII,
  type PlaneGaussian,
  type PlanePoint,
} from "../../../physics/probability/disc.ts";
import { encounterPlane } from "../../../physics/probability/encounter-plane.ts";
import type { Instant } from "../../../physics/time.ts";
import { formatDistance, formatProbability, formatUtc } from "../../../policy/figures.ts";
import { COLOURS, footnote, heading, key, panel, printable, stackPanels, WIDTH } from "./panels.ts";

export interface EncounterChart {
  before: Conjunction;
  after?: Conjunction;
  /** What makes the difference. */
  manoeuvre?: { name: string; startAt: Instant; isDrag?: boolean };
  ourName: string;
  otherName: string;
  /** Why its Pc cannot be taken at its word: "assumed" or "in doubt". */
  caveat?: string;
}

/** One pass, with the other object at the origin and the longest axis of the covariance along x. */
interface Pass {
  /** Of that axis, from the plane's upward axis. */
  angle: number;
  sigmasM: PlanePoint;
  oursM: PlanePoint;
  hbrM: number;
  figures: string;
  /** The orbits bend enough that this picture differs from the one at closest approach. */
  isCurved: boolean;
}

interface Look {
  colour: string;
  symbol: "circle" | "diamond";
}

interface Axis {
  domain: PlanePoint;
  label: string;
  tickFormat: (metres: number) => string;
}

const NOW: Look = { colour: COLOURS.red, symbol: "circle" };
const AFTER: Look = { colour: COLOURS.blue, symbol: "diamond" };

const MARGINS = { marginTop: 4, marginRight: 16, marginBottom: 46, marginLeft: 56 };
const PLOT_WIDTH = WIDTH - MARGINS.marginLeft - MARGINS.marginRight;
const PLOT_HEIGHT = 270;
const TITLE_LETTERS = 32;
const SIGMA_RINGS = [3, 2, 1];
/** Up to this ratio between the axes' scales, it costs little to make them equal and draw true shapes. */
const MAX_STRETCH_TO_SQUARE = 1.5;

/** The encounter plane as an SVG document: where the other object may pass, and where we are before and after. */
export function encounterChart(chart: EncounterChart): string {
  const { before, after, manoeuvre, ourName, otherName, caveat } = chart;
  const now = passOf(before);
  const later = after && passOf(after, now.angle);
  const noun = manoeuvre?.isDrag ? "drag spell" : "burn";
  const passes = [
    { ...now, ...NOW, label: `No ${noun}` },
    ...(later ? [{ ...later, ...AFTER, label: `With ${noun}` }] : []),
  ];
  const { x, y, isSquare } = axesFor(passes, now.angle);
  const ours = printable(ourName, TITLE_LETTERS / 2);
  const title = `${ours} and ${printable(otherName, TITLE_LETTERS - ours.length)}`;
  return stackPanels("Encounter plane", [
    heading(title),
    ...(manoeuvre
      ? [key([{ text: manoeuvre.name }, { text: `It starts ${formatUtc(manoeuvre.startAt)}` }])]
      : []),
    key(
      passes.map(({ label, figures, colour, symbol }) => ({ text: `${label}: ${figures}`, colour, symbol })),
    ),
    key([...(caveat ? [{ text: `Pc is ${caveat}.`, colour: COLOURS.amber }] : []), { text: y.label }]),
    panel({
      ...MARGINS,
      height: PLOT_HEIGHT + MARGINS.marginTop + MARGINS.marginBottom,
      x: { ...x, ticks: 4, grid: true, labelAnchor: "center", labelArrow: "none", labelOffset: 36 },
      y: { ...y, ticks: 5, grid: true, label: null },
      marks: [
        Plot.frame({ stroke: COLOURS.rule }),
        ...uncertainty(now, later),
        later && Plot.arrow([now], arrowBetween(now.oursM, later.oursM)),
        ...passes.flatMap(vehicle),
      ],
    }),
    footnote(notes(now, later, isSquare)),
  ]);
}

/** Where we are in a plane, along its longest uncertainty and across it. */
function locateUs({ covarianceM2, missM: [upM, sideM] }: PlaneGaussian, nearAngle: number) {
  const [[upUp, upSide], [, sideSide]] = covarianceM2;
  const principal = Math.atan2(2 * upSide, upUp - sideSide) / 2;
  const angle = principal + Math.PI * Math.round((nearAngle - principal) / Math.PI);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { angle, alongM: -upM * cos - sideM * sin, acrossM: sideM * cos - upM * sin };
}

/**
 * Distances are from the plane in which Pc was worked out, so that the picture agrees with the figure. That plane's
 * axes may point either way, so the sides are from the textbook plane, whose first axis is our radial.
 */
function passOf(conjunction: Conjunction, nearAngle = Math.PI / 2): Pass {
  const { plane, pc } = estimateProbability(conjunction);
  const [[upUp, upSide], [, sideSide]] = plane.covarianceM2;
  const [place, upright] = [locateUs(plane, nearAngle), locateUs(encounterPlane(conjunction), nearAngle)];
  const onSide = (axis: "alongM" | "acrossM") => Math.abs(place[axis]) * (upright[axis] < 0 ? -1 : 1);
  const [mean, spread] = [(upUp + sideSide) / 2, Math.hypot((upUp - sideSide) / 2, upSide)];
  const sigmaM = (variance: number) =>
    Math.sqrt(Math.max(variance, (LEAST_SIGMA_IN_RADII * conjunction.hbrM) ** 2));
  const missM = missOf(conjunction);
  return {
    angle: upright.angle,
    sigmasM: [sigmaM(mean + spread), sigmaM(mean - spread)],
    oursM: [onSide("alongM"), onSide("acrossM")],
    hbrM: conjunction.hbrM,
    figures: `miss ${formatDistance(missM)}, Pc ${formatProbability(pc)}`,
    isCurved: Math.abs(Math.hypot(...plane.missM) - missM) > 0.1 * missM + conjunction.hbrM,
  };
}

function axesFor(passes: Pass[], angle: number): { x: Axis; y: Axis; isSquare: boolean } {
  const [xM, yM] = [extentM(passes, 0), extentM(passes, 1)];
  const [xScale, yScale] = [(xM[1] - xM[0]) / PLOT_WIDTH, (yM[1] - yM[0]) / PLOT_HEIGHT];
  const widest = Math.max(xScale, yScale);
  const isSquare = widest / Math.min(xScale, yScale) <= MAX_STRETCH_TO_SQUARE;
  const across = `Across the largest uncertainty${Math.abs(Math.sin(angle)) > 0.9 ? ", nearly radial" : ""}`;
  return {
    x: axis(xM, (isSquare ? widest : xScale) * PLOT_WIDTH, "Along the largest uncertainty"),
    y: axis(yM, (isSquare ? widest : yScale) * PLOT_HEIGHT, across),
    isSquare,
  };
}

function extentM(passes: Pass[], index: 0 | 1): PlanePoint {
  const reaches = passes.flatMap(({ sigmasM, oursM, hbrM }) =>
    [-1, 1].flatMap((side) => [side * Math.max(...SIGMA_RINGS) * sigmasM[index], oursM[index] + side * hbrM]),
  );
  return [Math.min(...reaches), Math.max(...reaches)];
}

function axis([lowM, highM]: PlanePoint, spanM: number, name: string): Axis {
  const [middleM, halfM] = [(lowM + highM) / 2, 0.58 * spanM];
  const [unit, unitM] = Math.abs(middleM) + halfM >= 2000 ? ["km", 1000] : ["m", 1];
  return {
    domain: [middleM - halfM, middleM + halfM],
    label: `${name} (${unit})`,
    tickFormat: (metres) => String(Number((metres / unitM).toPrecision(6))).replace("-", "−"),
  };
}

const ellipse = ([x, y]: PlanePoint, [halfWidth, halfHeight]: PlanePoint, times = 1): PlanePoint[] =>
  Array.from({ length: 97 }, (_, step) => {
    const angle = (2 * Math.PI * step) / 96;
    return [x + times * halfWidth * Math.cos(angle), y + times * halfHeight * Math.sin(angle)];
  });

/** A burn that moves closest approach a long way also changes the covariance, and then both are drawn. */
function uncertainty(now: Pass, later: Pass | undefined): Plot.Markish[] {
  const shaded = { fill: COLOURS.grey, fillOpacity: 0.16, stroke: COLOURS.grey, strokeWidth: 0.7 };
  const dashed = { stroke: AFTER.colour, strokeWidth: 1.2, strokeDasharray: "4 3" };
  return [
    ...SIGMA_RINGS.map((sigmas) => Plot.line(ellipse([0, 0], now.sigmasM, sigmas), shaded)),
    later && isReshaped(now, later) ? Plot.line(ellipse([0, 0], later.sigmasM, 3), dashed) : null,
    Plot.dot([[0, 0]], { symbol: "plus", r: 4, stroke: COLOURS.ink, strokeWidth: 1.5 }),
  ];
}

const isReshaped = (now: Pass, later: Pass): boolean =>
  ([0, 1] as const).some((index) => Math.abs(Math.log(later.sigmasM[index] / now.sigmasM[index])) > 0.1);

function arrowBetween([x1, y1]: PlanePoint, [x2, y2]: PlanePoint): Plot.ArrowOptions {
  return {
    x1: [x1],
    y1: [y1],
    x2: [x2],
    y2: [y2],
    stroke: COLOURS.ink,
    strokeWidth: 1.3,
    inset: 8,
    headLength: 9,
  };
}

const vehicle = ({ oursM, hbrM, colour, symbol }: Pass & Look): Plot.Markish[] => [
  Plot.line(ellipse(oursM, [hbrM, hbrM]), { stroke: colour, strokeWidth: 2, fill: colour, fillOpacity: 0.2 }),
  Plot.dot([oursM], { symbol, r: 5.5, fill: colour, stroke: "white", strokeWidth: 1.2 }),
];

function notes(now: Pass, later: Pass | undefined, isSquare: boolean): string[] {
  const rings = [
    "Grey: the other object, to 1, 2 and 3σ.",
    later && isReshaped(now, later) && "Dashed: after.",
  ];
  const body = [`Colour: us, with a hard body of radius ${formatDistance(now.hbrM)}.`];
  const caveats = [
    !isSquare && "The scales differ.",
    (now.isCurved || later?.isCurved) && "Drawn where contact is likeliest.",
  ];
  return [rings, body, caveats].map((sentences) => sentences.filter(Boolean).join(" "));
}
