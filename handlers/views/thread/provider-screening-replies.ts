import { findScreening } from "../../../policy/provider-screening/provider-screening.ts";
import { findingPhrase, submissionPhrase } from "../card/provider-screening.ts";
import { LEVEL_ICON, manoeuvrePhrase } from "../phrases.ts";
import { type ReplyTable, say, silent } from "./reply.ts";

export const PROVIDER_SCREENING_REPLIES = {
  CandidateUploadIntended: silent,
  CandidateSubmitted: ({ event: { burns, name, submission }, before }) => {
    const isRepeat = findScreening(before.providerScreenings, burns).attempts > 0;
    if (isRepeat && (submission.status === "not_built" || submission.status === "not_sent")) return undefined;
    return say(
      `The burn of ${manoeuvrePhrase(burns)} needs screening, as ${name}. ${submissionPhrase(submission)}.`,
    );
  },
  CandidateCdmReceived: ({ event: { burns, warning } }) =>
    say(
      `${LEVEL_ICON[warning.level]} With the burn of ${manoeuvrePhrase(burns)}, ${warning.originator} finds ${findingPhrase(warning)}.`,
    ),
  ProviderScreeningCleared: ({ event: { burns, by } }) =>
    say(
      { user: by },
      ` recorded that the provider's screening of ${manoeuvrePhrase(burns)} came back clear.`,
    ),
  ProviderScreeningWaived: ({ event: { burns, by, reason } }) =>
    say({ user: by }, ` waived the provider's screening of ${manoeuvrePhrase(burns)}: ${reason}`),
} satisfies Partial<ReplyTable>;
