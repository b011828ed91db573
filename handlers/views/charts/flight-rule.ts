import * as Plot from "@observablehq/plot";
import type { Series } from "../../../physics/telemetry/series.ts";
import { MINUTE } from "../../../physics/time.ts";
import { formatTenths } from "../../../policy/figures.ts";
import { breaksMax, findExtreme, type Replay } from "../../../policy/flight-rules/simulation.ts";
import { capitalise } from "../text.ts";
import { COLOURS, footnote, heading, key, panel, printable, stackPanels } from "./panels.ts";

/** An anomaly with a rule and without it, as an SVG document. */
export function ruleChart({ field, without, withRule, firedAt, actsAt }: Replay): string {
  const figure = (value: number) => printable(`${formatTenths(value)} ${field.unit}`, 16);
  const rises = breaksMax({ field, without });
  const reach = (series: Series) => `${rises ? "up" : "down"} to ${figure(findExtreme(series, rises))}`;
  const points = (series: Series) => series.map(({ at, value }) => [at / MINUTE, value]);
  const limits = [field.min, field.max].filter((limit) => limit !== undefined);
  const moments = [
    { minute: firedAt / MINUTE, text: "fires", textAnchor: "end", dx: -4 },
    { minute: actsAt / MINUTE, text: "acts", textAnchor: "start", dx: 4 },
  ] as const;
  return stackPanels("An anomaly with and without a flight rule", [
    heading(capitalise(printable(`${field.says} in the replay`, 40))),
    key([
      { colour: COLOURS.blue, symbol: "circle", text: `With the rule: ${reach(withRule)}` },
      {
        colour: COLOURS.grey,
        symbol: "square",
        text: `Without it (dashed): ${reach(without)}`,
      },
    ]),
    panel({
      height: 250,
      marginLeft: Math.max(58, 12 + 7.5 * figure(Math.round(findExtreme(without, true))).length),
      marginRight: 36,
      marginTop: 20,
      x: { label: null, ticks: 5, tickFormat: formatTenths },
      y: { label: null, ticks: 5, grid: true, nice: true, insetBottom: 12, tickFormat: figure },
      marks: [
        limits.map((limit) => [
          Plot.ruleY([limit], { stroke: COLOURS.red, strokeWidth: 1.5 }),
          Plot.text([limit], {
            y: () => limit,
            text: () => `limit ${figure(limit)}`,
            frameAnchor: "left",
            dx: 4,
            dy: -9,
            fill: COLOURS.red,
          }),
        ]),
        moments.map(({ minute, text, ...place }) => [
          Plot.ruleX([minute], { stroke: COLOURS.amber }),
          Plot.text([text], { x: () => minute, frameAnchor: "top", dy: -14, fill: COLOURS.amber, ...place }),
        ]),
        Plot.line(points(without), { stroke: COLOURS.grey, strokeWidth: 2, strokeDasharray: "5 4" }),
        Plot.line(points(withRule), { stroke: COLOURS.blue, strokeWidth: 2.5 }),
      ],
    }),
    footnote([
      "By minutes into the anomaly.",
      `It acts ${formatTenths((actsAt - firedAt) / MINUTE)} min after it fires: the time to notice,`,
      "to answer, to uplink and to take effect.",
    ]),
  ]);
}
