import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import nock from "nock";
import { pino } from "pino";
import { expect, onTestFinished, vi } from "vitest";
import { sky } from "../../policy/fleet/fleet.ts";
import { type FeedSettings, openFeeds } from "../../src/feeds/feeds.ts";
import { SCENARIO_START } from "../cdm-builder.ts";

nock.disableNetConnect();

export const CREDENTIALS = { user: "ops@example.org", password: "p&ss w=rd/1" };

/**
 * Feeds in a folder of their own, on a clock that the test moves. They are opened anew for each refresh, so every
 * test also shows that a restart forgets nothing. A test fails if it leaves a mock unused or makes any other request.
 */
export function rig(turnedOn: Partial<FeedSettings["sky"]>, changes: Partial<FeedSettings> = {}) {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-feeds-"));
  const [logged, taken, unexpected]: [string[], string[], unknown[]] = [[], [], []];
  const log = pino({ level: "trace" }, { write: (line) => logged.push(line) });
  let now = SCENARIO_START;
  nock.emitter.on("no match", (request) => unexpected.push(request.path));
  onTestFinished(() => {
    const unused = nock.pendingMocks();
    nock.emitter.removeAllListeners("no match");
    nock.abortPendingRequests();
    nock.cleanAll();
    vi.restoreAllMocks();
    rmSync(dir, { recursive: true });
    expect({ unused, unexpected }).toEqual({ unused: [], unexpected: [] });
  });

  const settings = { dir, sky: sky.parse(turnedOn), catalogIds: [99001], spaceTrack: CREDENTIALS, log };
  const open = () => openFeeds({ ...settings, now: () => now, ...changes });
  const keep = async (text: string) => void taken.push(text);
  function refreshAt(sinceStartMs: number, take = keep) {
    now = SCENARIO_START + sinceStartMs;
    return open().refresh(take);
  }
  return { dir, logged, taken, open, keep, refreshAt };
}
