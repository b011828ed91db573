import { formatUtc } from "../figures.ts";
import type { Action } from "../fleet/actions.ts";
import type { Proposal } from "./proposal.ts";
import { failed, passed, type RuleInputs, type RuleResult } from "./rule-inputs.ts";

/** A rule of caution that fails names the safer course, which is always advice and never a command. */
export type Caution = RuleResult & { course?: Action };

const NO_CONJUNCTION = passed("this is not a conjunction");

function dataIsGoodEnough(_: Proposal, { conjunction, now }: RuleInputs): Caution {
  if (!conjunction) return NO_CONJUNCTION;
  const { level, diluted, assumed, commitAt } = conjunction;
  const doubt = assumed && level !== "green" ? "assumed" : diluted ? "diluted" : level === "yellow" && level;
  if (!doubt) return passed("Pc is neither yellow nor diluted");
  if (now >= commitAt) return passed("the commit point has passed, so there is no time for better data");
  return {
    ...failed(
      `Pc is ${doubt}: ${assumed ? "get precise data" : "ask for better tracking"}. Recheck at ${formatUtc(commitAt)}`,
    ),
    course: "request_tracking_data",
  };
}

function otherStaysPut(_: Proposal, { conjunction }: RuleInputs): Caution {
  if (!conjunction) return NO_CONJUNCTION;
  if (!conjunction.otherMayMove) return passed("nothing says that the other object can manoeuvre");
  return {
    ...failed("the other object may manoeuvre too: agree with its operator who moves"),
    course: "notify_other_operator",
  };
}

function redIsNotIgnored({ action }: Proposal, { conjunction }: RuleInputs): Caution {
  if (action !== "monitor" || conjunction?.level !== "red")
    return passed("no red Pc is only being monitored");
  if (conjunction.coveredBy) return passed(`the burn of ${conjunction.coveredBy} clears this approach too`);
  return { ...failed("a red Pc is not left to monitoring"), course: "escalate" };
}

/** If one of these fails, the safer course is taken instead of monitoring, or beside an action. */
export const CAUTION_RULES = { S1: dataIsGoodEnough, S2: otherStaysPut, S3: redIsNotIgnored };
