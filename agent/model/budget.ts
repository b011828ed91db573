import { type Model, ModelOutage } from "./model.ts";

/** What models have cost today. */
export interface Spending {
  todayUsd(): Promise<number>;
  add(usd: number): Promise<void>;
}

/** A model that stops for the day at a limit. Calls already under way may pass it by their own cost. */
export const withDailyBudget =
  (model: Model, spending: Spending, dailyUsd: number): Model =>
  async (role, request, signal) => {
    if ((await spending.todayUsd()) >= dailyUsd)
      throw new ModelOutage("budget", `the day's limit of ${dailyUsd} USD is spent`);
    const reply = await model(role, request, signal);
    await spending.add(reply.costUsd);
    return reply;
  };
