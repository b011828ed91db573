import { type Instant, MINUTE } from "../../physics/time.ts";
import type { IncidentEvent } from "../incident/events.ts";
import type { Lifecycle, Unanswered } from "../incident/incident.ts";

// A phone that rings ten times for one matter gets switched off. Each person has a few pages, and the last of them is
// kept for the last chance to act.

export interface PageLimit {
  /** How often each person may be paged while nobody answers and it grows no worse. By default there is no limit. */
  maxPages?: number;
  /** If this offer expires, another will do as well. */
  hasLaterChance?: boolean;
  /** It does only part of what is needed, so it is no new chance to those who were paged for the last one. */
  fallsShort?: boolean;
}

/** What was put off until working hours only mentions people in Slack. */
export const wakesSomebody = (event: IncidentEvent): boolean =>
  !!event.page?.length && !(event.type === "Escalated" && event.escalation.stage === "notice");

const isAnswer = (event: IncidentEvent): boolean =>
  event.type === "Acknowledged" ||
  event.type === "Approved" ||
  (event.type === "Judged" && event.by !== undefined);

/** The pages that nobody has answered, after an event. */
export function countPages(before: Unanswered | undefined, event: IncidentEvent): Unanswered | undefined {
  if (isAnswer(event)) return undefined;
  if (!event.page || event.isUncounted) return before;
  const escalated = event.type === "Escalated" ? event : undefined;
  const pages: Unanswered["pages"] = escalated?.isWorse ? {} : { ...before?.pages };
  if (event.type === "PageFailed")
    for (const id of event.missed) pages[id] = Math.max(0, (pages[id] ?? 0) - 1);
  if (wakesSomebody(event)) for (const id of event.page) pages[id] = (pages[id] ?? 0) + 1;
  return escalated
    ? { pages, last: escalated.escalation, wasLastChance: escalated.isLastChance }
    : { ...before, pages };
}

export const pagesTo = ({ unanswered }: Lifecycle, id: string): number => unanswered?.pages[id] ?? 0;

/** How many more times a person may be paged about the present offer. */
export function pagesLeft(incident: Lifecycle, { maxPages, hasLaterChance }: PageLimit, id: string): number {
  return (maxPages ?? Infinity) - (hasLaterChance ? 1 : 0) - pagesTo(incident, id);
}

/** Whether the last page named this deadline, or one so little earlier that an answer to it is still in time. */
export function wasPagedFor({ unanswered }: Lifecycle, dueAt: Instant, answerMin: number): boolean {
  const told = unanswered?.last?.dueAt;
  return told !== undefined && told - MINUTE <= dueAt && dueAt <= told + answerMin * MINUTE;
}
