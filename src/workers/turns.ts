import pLimit from "p-limit";

/** Gives a function that runs tasks one at a time, in order. One that outlasts `turnMs` goes on beside the next. */
export function takeTurns(turnMs: number): <Result>(task: () => Promise<Result>) => Promise<Result> {
  const oneAtATime = pLimit(1);
  return (task) =>
    new Promise((resolve, reject) => {
      oneAtATime(() => waitAtMost(turnMs, task().then(resolve, reject))).catch(reject);
    });
}

function waitAtMost(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void work.then(resolve).then(() => clearTimeout(timer));
  });
}
