import { test } from "vitest";
import { expectReleasedBurnToFlyOnce } from "./released-run.ts";

test("an embedded store of 0.1.0 with an approved burn pending opens in place and flies it once", () =>
  expectReleasedBurnToFlyOnce());
