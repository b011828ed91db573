import { anomaly } from "../anomaly/kind.ts";
import { conjunction } from "../conjunction/kind.ts";
import type { Kinds } from "../incident/context.ts";
import { plannedBurn } from "../planned-burn/kind.ts";

/** Every kind of incident. No other file of the engine or the lifecycle imports one. */
export const KINDS: Kinds = { conjunction, anomaly, planned_burn: plannedBurn };
