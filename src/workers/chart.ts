import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Chart } from "../../handlers/physics.ts";
import { channelChart } from "../../handlers/views/charts/channel.ts";
import { encounterChart } from "../../handlers/views/charts/encounter.ts";
import { ruleChart } from "../../handlers/views/charts/flight-rule.ts";
import { historyChart } from "../../handlers/views/charts/history.ts";
import { renderPng } from "../../handlers/views/charts/png.ts";
import { reportChart } from "../../handlers/views/charts/report.ts";
import { timingChart } from "../../handlers/views/charts/timing.ts";
import { tradeChart } from "../../handlers/views/charts/trade.ts";
import { applyBurns } from "../../physics/avoidance/burn.ts";
import { tradeSpace } from "../../physics/avoidance/trade-space.ts";

// resvg frees a picture's pixels, about 8 MB, only when its handle is collected. V8 does not know of them, and
// would let gigabytes gather first.
setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

function renderSvg(chart: Chart): string | undefined {
  switch (chart.kind) {
    case "encounter": {
      const { conjunction: before, burns, ...labels } = chart;
      return encounterChart({ ...labels, before, after: burns && applyBurns(before, burns) });
    }
    case "channel":
      return channelChart(chart);
    case "timing":
      return timingChart(chart);
    case "rule":
      return ruleChart(chart);
    case "report":
      return reportChart(chart);
    case "history":
      return historyChart(chart);
    case "trade": {
      const { conjunction, limits, options } = chart;
      const { targetPc, maxDeltaVMps: capMps } = limits;
      const alongTrack = options.filter(({ isOffTrack }) => !isOffTrack);
      const samples = tradeSpace(conjunction, limits, alongTrack);
      if (samples.length === 0) return undefined;
      return tradeChart({ tca: conjunction.tca, targetPc, capMps, samples, options });
    }
  }
}

/** A chart as a picture, unless it has nothing to show. */
export function renderChart(chart: Chart): Buffer | undefined {
  const svg = renderSvg(chart);
  const png = svg === undefined ? undefined : renderPng(svg);
  collectGarbage();
  return png;
}
