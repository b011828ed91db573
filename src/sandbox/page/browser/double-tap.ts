// The first tap of a double tap may open or close a dialog. The second would then press whatever has come under the finger.

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 30;

let first: { tap: MouseEvent; dialogs: string } | undefined;

const listOpenDialogs = (): string =>
  [...document.querySelectorAll("dialog[open]")].map(({ id }) => id).join();

function isStray({ timeStamp, clientX, clientY }: MouseEvent): boolean {
  if (!first || first.dialogs === listOpenDialogs()) return false;
  const { tap } = first;
  return (
    timeStamp - tap.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(clientX - tap.clientX, clientY - tap.clientY) < FINGER_PX
  );
}

function dropIfStray(event: MouseEvent): void {
  // A key's click has no count and no place.
  if (event.detail === 0) return;
  if (isStray(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") first = { tap: event, dialogs: listOpenDialogs() };
}

// The press alone would move the focus, and bring up a phone's keyboard.
document.addEventListener("mousedown", dropIfStray, { capture: true });
document.addEventListener("click", dropIfStray, { capture: true });
