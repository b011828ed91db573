// Loaded into a bot with --import. It sets that process's wall clock `wrongMs` off, and lets `skippedMs` pass at once.
import { readFileSync } from "node:fs";

const READ_EVERY_MS = 20;
const read = () => JSON.parse(readFileSync(process.env.STEPPED_CLOCK_FILE, "utf8"));
let offsets = read();
setInterval(() => (offsets = read()), READ_EVERY_MS).unref();

const [wall, monotonic] = [Date.now, performance.now.bind(performance)];
Date.now = () => wall() + offsets.skippedMs + offsets.wrongMs;
performance.now = () => monotonic() + offsets.skippedMs;
