import { afterAll, test } from "vitest";
import { expectReleasedBurnToFlyOnce } from "../store/released-run.ts";
import { startPostgres } from "./servers.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());

test("a PostgreSQL store of 0.1.0 with an approved burn pending opens in place and flies it once", async () =>
  expectReleasedBurnToFlyOnce(await postgres.database()));
