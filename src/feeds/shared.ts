import type { Feeds } from "../../handlers/ports/services.ts";
import type { Peers } from "../store/database.ts";
import { type FeedSettings, openFeeds } from "./feeds.ts";

/**
 * `openFeeds` for several processes with one folder. The queue lets one of them refresh at a time, and each reads
 * the folder again before its own turn and after another's, so that together they keep the providers' limits.
 */
export function shareFeeds(peers: Peers): typeof openFeeds {
  let othersTurns = 0;
  peers.hear("feeds", () => othersTurns++);

  return (settings: FeedSettings): Feeds => {
    let [feeds, turnsSeen] = [openFeeds(settings), othersTurns];
    function current(): Feeds {
      try {
        if (turnsSeen !== othersTurns) feeds = openFeeds(settings);
      } catch (err) {
        settings.log.error({ err }, "The feeds could not be read again");
      }
      turnsSeen = othersTurns;
      return feeds;
    }
    return {
      async refresh(take) {
        feeds = openFeeds(settings);
        return feeds.refresh(take).finally(() => peers.tell("feeds"));
      },
      uploadCandidate: feeds.uploadCandidate,
      catalogFiles: () => current().catalogFiles(),
      health: () => current().health(),
      kp: () => current().kp(),
      typeOf: (id) => current().typeOf(id),
      operational: (id) => current().operational(id),
    };
  };
}
