import { vi } from "vitest";
import { scanCommand } from "../../src/cli/scan.ts";

/** Runs `gonogo scan --json` in this process, and gives its spans and its warnings. */
export async function runScan(path: string, ...healthy: string[]) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const error = vi.spyOn(console, "error").mockImplementation(() => {});
  try {
    await scanCommand().parseAsync([path, "--healthy", ...healthy, "--json"], { from: "user" });
    return { spans: JSON.parse(log.mock.calls.join()), warnings: error.mock.calls.flat() };
  } finally {
    log.mockRestore();
    error.mockRestore();
  }
}
