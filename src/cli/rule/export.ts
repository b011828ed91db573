import { exportRules } from "../../../handlers/flight-rules.ts";
import { readFleet } from "../../fleet/read.ts";
import { openRuleSets } from "../../store/logs/rule-sets.ts";
import { identifyFleet } from "../../store/logs/vehicle-names.ts";
import { askBot, storeOrBot } from "../../store/store-or-bot.ts";

export interface ExportOptions {
  url?: string;
  data: string;
  fleet: string;
}

const ROUTE = "/v1/flight-rules";

/** The export, from a running bot or from the store of a stopped one. */
export async function exportedRules({ url, data, fleet }: ExportOptions): Promise<unknown> {
  if (url) return (await askBot(data, ROUTE, url)).json();
  return storeOrBot<unknown>(data, ROUTE, {
    store: async (database) =>
      exportRules(
        await identifyFleet(database, await readFleet(fleet)),
        openRuleSets(database, () => {}),
      ),
    bot: (response) => response.json(),
  });
}
