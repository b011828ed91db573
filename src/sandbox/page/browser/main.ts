import type { Snapshot } from "../snapshot.ts";
import { announceHome, clearChat, openTab, showChat } from "./chat.ts";
import { showClock } from "./clock.ts";
import "./composer.ts";
import "./double-tap.ts";
import { cancelConfirm } from "./block-kit/confirm.ts";
import { showModal } from "./block-kit/modal.ts";
import { byId, sync } from "./dom.ts";
import { showHome } from "./home.ts";
import { showLauncher } from "./launcher.ts";
import { followPermalink } from "./permalink.ts";
import { hidePush, pushFor } from "./push.ts";
import { watch } from "./server.ts";

const viewer = byId<HTMLSelectElement>("viewer");

let previous: Snapshot | undefined;

function showFrame({ status, viewerId, hasHomeTab }: Snapshot): void {
  byId("title").textContent = status.title;
  byId("home-tab").hidden = !hasHomeTab;
  byId("channel-tab").textContent = `# ${status.channelName.replace(/^#/, "")}`;
  byId("busy").hidden = !status.busy;
  const options = status.people.map(({ id, name, role }) => {
    const label = role && role !== name ? `${name} (${role})` : name;
    return { key: id + label, build: () => new Option(label, id) };
  });
  sync(viewer, options);
  viewer.value = viewerId;
}

function show(snapshot: Snapshot): void {
  const { workspaceId, viewerId, botUserId, status, messages, modal, home } = snapshot;
  const people = [...status.people, { id: botUserId, name: "gonogo" }];
  const reader = { id: viewerId, now: status.now, people };
  const sameRun = workspaceId === previous?.workspaceId;
  if (!sameRun) openTab("channel");
  const afresh = !sameRun || viewerId !== previous?.viewerId;
  if (afresh) {
    clearChat();
    cancelConfirm();
    hidePush();
  }

  showFrame(snapshot);
  showClock(status, sameRun);
  showLauncher(status, reader);
  showChat(messages, reader);
  showHome(home, reader);
  showModal(modal, reader);
  if (afresh) announceHome();
  if (!previous && followPermalink(location.href)) history.replaceState(null, "", "/");

  const seen = new Set(sameRun ? previous?.messages.map(({ ts }) => ts) : []);
  const arrived = previous ? messages.filter(({ ts }) => !seen.has(ts)) : [];
  pushFor(arrived, reader);
  previous = snapshot;
}

viewer.addEventListener("change", () => {
  sessionStorage.setItem("viewer", viewer.value);
  // The buttons on screen would still act as the last person.
  clearChat();
  watch(viewer.value, show);
});

watch(sessionStorage.getItem("viewer") ?? "", show);
