import { afterAll } from "vitest";

/** Gives the function that reads the CPU time since now, in all threads of this process. */
export function startCpuClock(): () => number {
  const before = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
}

/** The CPU time of a call. */
export function cpuMs(call: () => unknown): number {
  const readMs = startCpuClock();
  call();
  return readMs();
}

/** The value that this share of the samples does not exceed. */
export const percentile = (samples: number[], share: number): number =>
  samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;

/** A duration to three figures or so. */
export const duration = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** Starts a Markdown table that is printed when the file ends. Gives the function that adds a row. */
export function report(...headings: string[]): (...cells: string[]) => void {
  const rows = [headings, headings.map(() => "---")];
  afterAll(() => console.log(`\n${rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`));
  return (...cells) => void rows.push(cells);
}
