import * as Plot from "@observablehq/plot";
import { cadence, type Series } from "../../../physics/telemetry/series.ts";
import { HOUR, type Instant } from "../../../physics/time.ts";
import { type LimitForecast, limitOf } from "../../../policy/anomaly/forecast.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { figure, valueOn, withUnit } from "../../../policy/fleet/as-built.ts";
import type { Channel } from "../../../policy/fleet/channels.ts";
import {
  COLOURS,
  footnote,
  heading,
  type KeyLine,
  key,
  panel,
  printable,
  spanAround,
  stackPanels,
  utcScale,
} from "./panels.ts";

export interface ChannelChart {
  vehicle: string;
  channel: Channel;
  series: Series;
  raisedAt: Instant;
  now: Instant;
  forecast?: LimitForecast;
}

/** The line is broken where this many samples in a row are missing. */
const GAP_INTERVALS = 5;

/** The forecast may take up to this many times the width of the samples. */
const MAX_AHEAD = 2;

const BUILT = { stroke: COLOURS.red, strokeWidth: 1.5 };
const DRAWN = { stroke: COLOURS.grey, strokeWidth: 1.5, strokeDasharray: "5 4" };

/** Each limit as built, with the drawing's where that is another. */
function listLimits({ channel, forecast, now }: ChannelChart) {
  return (["max", "min"] as const).flatMap((side) => {
    const limit = limitOf(channel, side);
    if (!limit) return [];
    const built = valueOn("as_built", limit);
    const ahead = forecast && valueOn("as_built", forecast.limit) === built ? forecast : undefined;
    const line = (name: string, value: number, style: typeof BUILT, at?: Instant) => ({
      value,
      style,
      text: `${name} ${withUnit(value, channel.unit)}${at === undefined ? "" : `: ${formatUtc(at, now)}`}`,
    });
    const own = line(
      built === limit.drawing ? `Limit (${side})` : "As built",
      built,
      BUILT,
      ahead?.reachesAt,
    );
    return built === limit.drawing ? [own] : [own, line("Drawing", limit.drawing, DRAWN, ahead?.drawingAt)];
  });
}

/** Samples as points, with a break in the line at each gap. */
function pointsOf(series: Series): [Instant, number][] {
  const gap = GAP_INTERVALS * (cadence(series) ?? Infinity);
  return series.flatMap(({ at, value }, index): [Instant, number][] =>
    at - (series[index - 1]?.at ?? at) > gap
      ? [
          [at, Number.NaN],
          [at, value],
        ]
      : [[at, value]],
  );
}

/** A channel with its limits, and where its drift meets them, as an SVG document. */
export function channelChart(chart: ChannelChart): string {
  const { vehicle, channel, series, raisedAt, now, forecast } = chart;
  const [from = now, latest] = [series[0]?.at, series.at(-1)];
  const drift = forecast?.drift;
  const lastCrossing = drift ? Math.max(forecast.reachesAt, forecast.drawingAt ?? 0) : now;
  const until = Math.max(now, Math.min(lastCrossing, now + MAX_AHEAD * (now - from)));
  const projected =
    drift && until > now
      ? [drift.to, until].map((at) => [at, drift.level + (drift.perHour * (at - drift.to)) / HOUR])
      : [];
  const limits = listLimits(chart);
  const raised = raisedAt >= from ? [raisedAt] : [];
  const reading = latest && `${withUnit(latest.value, channel.unit)} at ${formatUtc(latest.at, now)}`;
  const lines: KeyLine[] = [
    { colour: COLOURS.blue, symbol: "circle", text: `Latest ${reading}` },
    ...limits.map(({ style, text }): KeyLine => ({ colour: style.stroke, symbol: "square", text })),
  ];
  return stackPanels("A telemetry channel and its limits", [
    heading(printable(`${vehicle}: ${channel.says}`, 40)),
    key(lines.map((line) => ({ ...line, text: printable(line.text, 48) }))),
    panel({
      height: 250,
      marginLeft: 62,
      marginRight: 22,
      marginTop: 22,
      marginBottom: 40,
      x: utcScale(spanAround([from, until])),
      y: {
        label: null,
        grid: true,
        nice: true,
        inset: 8,
        ticks: channel.flag ? [0, 1] : 5,
        tickFormat: figure,
      },
      marks: [
        limits.map(({ value, style }) => Plot.ruleY([value], style)),
        Plot.ruleX(raised, { stroke: COLOURS.amber }),
        Plot.text(raised, {
          x: (at) => at,
          text: () => "raised",
          frameAnchor: "top",
          dy: -16,
          fill: COLOURS.amber,
        }),
        Plot.line(projected, { stroke: COLOURS.blue, strokeWidth: 2, strokeDasharray: "1 5" }),
        Plot.line(pointsOf(series), {
          stroke: COLOURS.blue,
          strokeWidth: 2,
          curve: channel.flag ? "step-after" : "linear",
        }),
        Plot.dot(pointsOf(series.slice(-1)), { fill: COLOURS.blue, r: 4 }),
      ],
    }),
    footnote([
      `Times are UTC.${projected.length > 0 ? " The dotted line carries the trend on." : ""}`,
      ...(limits.length === 0 && !channel.flag ? ["The vehicle's file gives this channel no limit."] : []),
    ]),
  ]);
}
