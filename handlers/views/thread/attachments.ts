import type { Instant } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { burnsOf, type Proposal } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { findScreening } from "../../../policy/provider-screening/provider-screening.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { actionPhrase, manoeuvrePhrase, riskPhrase } from "../phrases.ts";
import type { Transition } from "./reply.ts";

/** A file that a thread should have, and the incident as it was when that became so. */
export interface Attachment {
  kind:
    | "evidence"
    | "encounter"
    | "timing"
    | "history"
    | "trade"
    | "ephemerides"
    | "candidate"
    | "nonconformance";
  version: number;
  at: Instant;
  incident: Incident;
  /** No decision rests on a file alone, but its title says what it shows to those who cannot see it. */
  title: string;
}

interface Call extends Pick<Attachment, "kind" | "title"> {
  /** A file is posted once for each value of this. */
  once: unknown;
}

/** These charts follow the card, so one is posted again when the choice comes back to its burn. */
const FOLLOWING: Attachment["kind"][] = ["encounter", "timing"];

const proposalOnOffer = ({ offer }: Incident): Proposal | undefined =>
  offer?.verdict.tier === "refused" ? undefined : offer?.proposal;

function encounter(incident: Incident): Call[] {
  const warning = governingAssessment(incident);
  const option = proposalOnOffer(incident)?.option;
  if (!warning) return [];
  const after = option
    ? `; after ${manoeuvrePhrase(option.burns)}: ${riskPhrase(option.outcome, warning)}`
    : "";
  return [
    {
      kind: "encounter",
      once: JSON.stringify(option?.burns),
      title: `The encounter plane: now ${riskPhrase(warning.risk, warning)}${after}`,
    },
  ];
}

function timing(incident: Incident): Call[] {
  const proposal = proposalOnOffer(incident);
  if (!proposal?.plan || (!proposal.option && proposal.remedy?.asap !== false)) return [];
  const what = proposal.option ? manoeuvrePhrase(proposal.option.burns) : actionPhrase(proposal);
  return [{ kind: "timing", once: what, title: `Deadlines, shifts and passes for ${what}` }];
}

/** Only a vehicle with an ephemeris gets this file. It comes with the offer, so that it can be screened before the go. */
function candidate({ offer }: Incident): Call[] {
  const burns = offer && offer.verdict.tier !== "refused" && burnsOf(offer.proposal);
  return burns ? [{ kind: "candidate", once: JSON.stringify(burns), title: "The burn on offer" }] : [];
}

/** A fault that an alert or a runbook's condition raised gets its evidence once, and again when an alert renews it. */
function evidence(incident: Incident): Call[] {
  const fault = faultOf(incident);
  const isRaised = fault && (fault.alerts.length > 0 || (fault.runbook && fault.finding));
  return isRaised && incident.announced
    ? [{ kind: "evidence", once: fault.renewed?.at, title: "The fault's channel and its limits" }]
    : [];
}

function callsFor({ event, before, after }: Transition<StoredEvent>): Call[] {
  switch (event.type) {
    case "Announced":
    case "AlertReceived":
    case "Diagnosed":
      return evidence(after);
    case "Judged": {
      const first = event.proposal.plan && event.verdict.tier !== "refused" && before.askedAt === undefined;
      const isShown = first || event.by || !before.offer || !before.announced;
      // A burn that each new message adjusts would flood the thread, so only another kind of burn is drawn unasked.
      const kind = proposalOnOffer(after)?.option?.kind;
      const isRedrawn = isShown || (kind && kind !== before.offer?.proposal.option?.kind);
      return [
        ...(isRedrawn ? encounter(after) : []),
        ...(first || (isRedrawn && before.announced) ? timing(after) : []),
        ...(isShown ? candidate(after) : []),
      ];
    }
    case "CandidateSubmitted": {
      const isCurrent = JSON.stringify(event.burns) === candidate(after)[0]?.once;
      // The ephemeris may have come only after the offer, which then had no files.
      const lacked = findScreening(before.providerScreenings, event.burns).submission?.status === "not_built";
      if (!isCurrent || event.submission.status === "not_built") return [];
      return candidate(after).map((call) => (lacked ? { ...call, once: event.version } : call));
    }
    case "Authorised": {
      const files: Call = {
        kind: "ephemerides",
        once: event.version,
        title: "The authorised burn",
      };
      return after.sequence?.proposal.option ? [...encounter(after), files] : [];
    }
    case "CdmReceived": {
      // At the second message, the fourth, the eighth and so on, and whenever the level changes.
      const count = approachOf(after)?.warnings.length ?? 0;
      const turned = governingAssessment(before)?.level !== governingAssessment(after)?.level;
      const due = before.announced && (turned || Number.isInteger(Math.log2(count)));
      return due
        ? [{ kind: "history", once: count, title: `Pc and miss distance over ${count} messages` }]
        : [];
    }
    case "OptionsViewed":
      return [{ kind: "trade", once: event.version, title: "The trade between burn time, delta-v and Pc" }];
    case "NonconformanceAccepted":
      return [{ kind: "nonconformance", once: true, title: "The nonconformance, for the build record" }];
    default:
      return [];
  }
}

export function listAttachments(turns: Transition<StoredEvent>[]): Attachment[] {
  const posted: Call[] = [];
  // An approach can be watched for days with no card, and the charts of those days would mislead.
  const firstShown = turns.findLast(({ event, before }) => event.type === "Judged" && !before.announced);
  const isPassedOver = (turn: Transition<StoredEvent>) =>
    turn.event.type === "Judged" &&
    !turn.before.announced &&
    !turn.event.proposal.plan &&
    turn !== firstShown;
  return turns
    .filter((turn) => !isPassedOver(turn))
    .flatMap((turn) =>
      callsFor(turn).flatMap((call) => {
        const { kind, once, title } = call;
        const earlier = posted.filter((one) => one.kind === kind).slice(FOLLOWING.includes(kind) ? -1 : 0);
        if (earlier.some((one) => one.once === once)) return [];
        posted.push(call);
        return [{ kind, title, version: turn.event.version, at: turn.event.at, incident: turn.after }];
      }),
    );
}
