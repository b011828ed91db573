/** Each question that code answers in a thread, in three wordings. */
export const WORDINGS = {
  deadline: ["When is the deadline?", "How long do we have to decide?", "by when must I approve"],
  wait: ["Can it wait until morning?", "Do I need to get up for this?", "will this keep till tomorrow"],
  silence: ["What if we do nothing?", "What happens if no one answers?", "what if I don't approve"],
  tier: ["Why this tier?", "Why isn't this auto?", "why do you need my go"],
  options: ["What are the options?", "What can we do?", "is there another way"],
  approver: ["Who approved?", "Was it authorised?", "who said yes to this"],
  outcome: ["Did it work?", "What was the outcome?", "how did that go"],
  channel: ["What is the tank pressure now?", "tankPressurePsia?", "what's the current pressure"],
  later: ["What if the burn is an hour later?", "Could we delay it by 60 min?", "postpone the manoeuvre 1h?"],
};
