import { type Model, ModelOutage, type ModelReply } from "./model.ts";

/** A model whose replies are also added to `tape`. */
export const withRecording =
  (model: Model, tape: ModelReply[]): Model =>
  async (role, request, signal) => {
    const reply = await model(role, request, signal);
    tape.push(reply);
    return reply;
  };

/** Plays back the investigation of one incident, at no cost, under a name that says so. */
export function replayRecording(tape: ModelReply[], incidentId: string): Model {
  const left = [...tape];
  return async (role, { messages }) => {
    const taped =
      role === "router" || (role === "investigator" && JSON.stringify(messages).includes(incidentId));
    const reply = taped && left.shift();
    if (!reply) throw new ModelOutage("no_model", "the replay has no more replies");
    return { ...reply, model: `replay of ${reply.model}`, costUsd: 0 };
  };
}
