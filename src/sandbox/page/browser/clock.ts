import type { SandboxStatus } from "../controls.ts";
import { byId } from "./dom.ts";
import { onPress, post } from "./server.ts";

const TICK_MS = 200;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

const speedButtons = document.querySelectorAll<HTMLElement>("[data-speed]");
let last: { status: SandboxStatus; receivedAtMs: number } | undefined;
let shownNow = 0;

function elapsed(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return minutes < 600 ? `T+${minutes} min` : `T+${Math.floor(minutes / 60)} h`;
}

function tick(): void {
  if (!last || !byId("offline").hidden) return;
  const { now, speed, busy, startedAt } = last.status;
  const estimate = now + (busy ? 0 : (performance.now() - last.receivedAtMs) * speed);
  // A running clock that has got ahead of the sandbox waits for it, and does not step back.
  shownNow = speed === 0 ? now : Math.max(shownNow, estimate);
  byId("time").textContent = `${new Date(shownNow).toISOString().slice(11, 19)} UTC`;
  byId("date").textContent = DAY.format(shownNow);
  byId("elapsed").textContent = startedAt === undefined ? "" : elapsed(shownNow - startedAt);
}

/** Sets the clock, which then runs on by itself at the status's speed. */
export function showClock(status: SandboxStatus, sameRun: boolean): void {
  if (!sameRun || status.speed !== last?.status.speed) shownNow = status.now;
  last = { status, receivedAtMs: performance.now() };
  for (const control of speedButtons)
    control.ariaPressed = String(Number(control.dataset.speed) === status.speed);
  tick();
}

for (const control of speedButtons)
  onPress(control, () => post("speed", { speed: Number(control.dataset.speed) }));
onPress(byId("advance"), () => post("advance", { minutes: 10 }));
onPress(byId("skip"), () => post("skip", {}));
setInterval(tick, TICK_MS);
