import { clipCoverage, type Ephemeris, findSegment, interpolateInSegment } from "../ephemeris/ephemeris.ts";
import type { State } from "../orbit/frames.ts";
import { EARTH_MU_M3_PER_S2 } from "../orbit/frames.ts";
import { axesOf } from "../orbit/propagate.ts";
import { cross, fromAxes, norm, scale, toAxes } from "../orbit/vector.ts";
import { type Instant, MINUTE, SECOND, type Span } from "../time.ts";
import type { Arc } from "./arc.ts";
import { middleOf, type Orbiter } from "./orbiter.ts";
import { SGP4_RADIUS_M } from "./shell.ts";
import type { Track } from "./track.ts";

const { abs, asin, atan, atan2, cos, hypot, max, min, PI, round, sin, sqrt } = Math;

/** The track is sampled each time the vehicle can have turned this far: every minute in a low orbit. */
const STEP_RAD = 0.07;
/** What the track can stray between two samples, as an angle or a share of the radius. It allows 1 m/s² of thrust. */
const MARGIN = 1e-4;

interface Sample {
  at: Instant;
  state: State;
}

/**
 * A vehicle on its own ephemeris: one track for each unbroken part of the span that it covers. `orbiter` is the
 * vehicle's entry in the catalogue, if it has one, so that it is not screened against itself.
 */
export function buildEphemerisTracks(
  ephemeris: Ephemeris,
  span: Span,
  orbiter: Orbiter | undefined,
): Track[] {
  return clipCoverage(ephemeris, span).map((part) => {
    // The search takes a slope from a few seconds on each side of a time, even at the very ends.
    function stateAt(at: Instant): State {
      const segment = findSegment(ephemeris, min(part.to, max(part.from, at)));
      if (!segment) throw new Error("A track lies within its ephemeris");
      return interpolateInSegment(segment, at);
    }
    const samplesOver = sampleTrack(stateAt, part);
    const arcOver = (window: Span) => fitArc(samplesOver(window), middleOf(window));
    return { orbiter, epoch: ephemeris.createdAt, span: part, stateAt, arcOver };
  });
}

/** Gives the samples that enclose as much of a window as the track has. */
function sampleTrack(stateAt: (at: Instant) => State, { from, to }: Span): (window: Span) => Sample[] {
  const { p, e } = fitEllipse(stateAt(from));
  const perigeeRadPerS = (1 + e) ** 2 * sqrt(EARTH_MU_M3_PER_S2 / p ** 3);
  const steps = Math.ceil((((to - from) / SECOND) * perigeeRadPerS) / STEP_RAD);
  const samples = Array.from({ length: steps + 1 }, (_, step) => {
    const at = from + ((to - from) * step) / steps;
    return { at, state: stateAt(at) };
  });
  const indexAt = (at: Instant) => ((at - from) / (to - from)) * steps;
  return (window) => {
    const first = min(steps - 1, max(0, Math.floor(indexAt(window.from))));
    return samples.slice(first, max(first + 1, Math.ceil(indexAt(window.to))) + 1);
  };
}

/** The osculating ellipse, with its eccentricity vector along the state's own radial and transverse axes. */
function fitEllipse(state: State) {
  const axes = axesOf(state);
  const momentum = cross(state.positionM, state.velocityMps);
  const [r, eT] = toAxes(scale(cross(state.velocityMps, momentum), 1 / EARTH_MU_M3_PER_S2), axes);
  return { axes, p: norm(momentum) ** 2 / EARTH_MU_M3_PER_S2, eR: r - 1, eT, e: hypot(r - 1, eT) };
}

/** The ellipse of the middle sample, with bounds that hold all the others. */
function fitArc(samples: Sample[], middleAt: Instant): Arc | undefined {
  const centre = samples[samples.length >> 1];
  if (!centre) return undefined;
  const { axes, p, eR, eT, e } = fitEllipse(centre.state);
  const root = sqrt(1 - e * e);
  const radPerMs = (sqrt(EARTH_MU_M3_PER_S2 / p ** 3) * root ** 3) / SECOND;
  let [low, high, ripple, turn, lastLead] = [Infinity, 0, 0, 0, 0];
  // How far the mean position is ahead of one that moves at the ellipse's own rate.
  const leads = samples.map(({ at, state }, index) => {
    const [x, y, z] = toAxes(state.positionM, axes);
    const [radius, angle] = [norm(state.positionM), atan2(y, x)];
    const [eCos, eSin] = [eR * cos(angle) + eT * sin(angle), eR * sin(angle) - eT * cos(angle)];
    low = min(low, radius);
    high = max(high, radius);
    ripple = max(ripple, abs(radius - p / (1 + eCos)));
    turn = max(turn, abs(asin(z / radius)));
    const meanAngle = angle - 2 * atan(eSin / (1 + root + eCos)) - (root * eSin) / (1 + eCos);
    const lead = meanAngle - radPerMs * (at - centre.at);
    lastLead = index === 0 ? lead : lead - 2 * PI * round((lead - lastLead) / (2 * PI));
    return { at, lead: lastLead };
  });
  const [first, last] = [leads[0], leads.at(-1)];
  if (!first || !last) return undefined;
  const slope = (last.lead - first.lead) / (last.at - first.at);
  const leadAt = (at: Instant) => first.lead + slope * (at - first.at);
  const lag = leads.reduce((most, { at, lead }) => max(most, abs(lead - leadAt(at))), 0) + MARGIN;
  if (!(lag < 1 && radPerMs + slope > 0)) return undefined;

  const phase = leadAt(middleAt) + radPerMs * (middleAt - centre.at);
  // Between two samples the radius can pass through its least or its greatest.
  const slackM = high * (MARGIN + (e * STEP_RAD ** 2) / 8);
  return {
    low: (low - slackM) / SGP4_RADIUS_M,
    high: (high + slackM) / SGP4_RADIUS_M,
    pole: axes[2],
    middle: fromAxes([cos(phase), sin(phase), 0], axes),
    ahead: fromAxes([-sin(phase), cos(phase), 0], axes),
    eMiddle: eR * cos(phase) + eT * sin(phase),
    eAhead: eT * cos(phase) - eR * sin(phase),
    eSlack: 0,
    leastP: p / SGP4_RADIUS_M,
    mostP: p / SGP4_RADIUS_M,
    ripple: (ripple + high * MARGIN) / SGP4_RADIUS_M,
    rate: (radPerMs + slope) * MINUTE,
    turn: turn + MARGIN,
    lag,
    sway: lag + e * (2 + (PI - 2) * e * e),
  };
}
