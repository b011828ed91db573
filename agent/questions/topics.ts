// The questions that code answers by itself. Each is given in the words that are on its button.

export const INCIDENT_QUESTIONS = {
  deadline: "When is the deadline?",
  wait: "Can it wait until morning?",
  silence: "What if we do nothing?",
  tier: "Why this tier?",
  options: "What are the options?",
  approver: "Who approved?",
  outcome: "Did it work?",
  channel: "What does telemetry read now?",
  later: "What if the burn is an hour later?",
} as const;

export const FLEET_QUESTIONS = {
  red: "What is red this week?",
  open: "What is open?",
  safe_mode: "Which vehicles are in safe mode?",
  delta_v: "How much delta-v is left?",
  before: "Has this happened before?",
} as const;

export const QUESTIONS = { ...INCIDENT_QUESTIONS, ...FLEET_QUESTIONS };

export type QuestionTopic = keyof typeof QUESTIONS;
