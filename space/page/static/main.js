// Turns clicks and keys into commands. The server draws every control with its command on it.

import * as composer from "./composer.js";
import * as files from "./files.js";
import { Session } from "./session.js";
import { hasUnsaved } from "./store.js";

const CHANGES_CHAT = ["open", "new", "house", "card", "import"];
// The second click of a double one would remove what has moved into place, or undo the first.
const ONE_CLICK = ["delete", "set", "take_back"];

let session;
let opener; // of the open drawer, where focus goes back to

export async function start({ props, watch, call, halt }) {
  session = new Session(call);
  window.longplay = { halt, send: () => composer.send(session), fail: () => session.fail() };
  watch("value", () => props.value && session.receive(JSON.parse(props.value)));

  const onFile = async (verb, file) => run(await files.fileCommand(verb, file, props.max_file_bytes));
  files.acceptDrops(onFile);
  document.addEventListener("click", (event) => onClick(event, onFile));
  document.addEventListener("change", onChange);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("keydown", onKey);
  const changes = { childList: true, subtree: true, attributeFilter: ["value"] };
  new MutationObserver(onRedraw).observe(document.body, changes);
  addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());

  while (!composer.box()) await new Promise(requestAnimationFrame); // Gradio mounts piecemeal
  composer.keepDrafts();
  composer.offerFocus();
  await run({ do: "open" });
}

async function run(command) {
  if (CHANGES_CHAT.includes(command.do)) showDrawer("");
  if ([...CHANGES_CHAT, "send"].includes(command.do)) composer.scrollToEnd();
  const report = await session.run(command);
  if (report?.draft) composer.giveBack(report.draft);
  if (report?.download) files.download(report.download);
  composer.offerFocus();
  return report;
}

function onRedraw() {
  // A lost server fires no event. The only sign of it is Gradio's toast.
  session.setLost(document.querySelector(".toast-body.error") !== null);
  // Gradio redraws in place, and sets a list's value before its options.
  for (const list of document.querySelectorAll("#panel select")) {
    if (list.selectedIndex < 0) list.value = list.getAttribute("value");
  }
}

const commandOf = (element) => JSON.parse(element.dataset.command);

function onClick(event, onFile) {
  const button = event.target.closest("button[data-command], button[data-local]");
  if (!button) {
    if (event.target.id === "longplay") showDrawer(""); // the shade behind a drawer
    return;
  }
  const turn = button.closest(".turn");
  const actions = {
    drawer: () => showDrawer(button.value, button),
    pick: () => files.pick(button.value, onFile),
    remove: () => confirm(button.parentElement.dataset.confirm) && session.remove(button.value),
    edit: () => session.accepts("edit") && openEditor(turn),
    cancel: () => closeEditor(turn),
  };
  if (button.dataset.local) actions[button.dataset.local]();
  else if (event.detail < 2 || !ONE_CLICK.includes(commandOf(button).do)) run(commandOf(button));
}

async function onChange({ target }) {
  if (target.dataset.command) {
    const command = { ...commandOf(target), text: target.value.toWellFormed() };
    if (target.matches(".add")) {
      target.value = ""; // at once, as the next item may be typed before this one is stored
      const report = await run(command);
      if (!report?.completed) target.value ||= command.text;
    } else {
      await run(command);
      target.value = target.getAttribute("value"); // the old value, if the new one was refused
    }
  } else if (target.closest("#side") && !target.closest("#note")) {
    run({ do: "configure" });
  }
}

async function onSubmit(event) {
  const form = event.target;
  if (!form.matches(".editor")) return;
  event.preventDefault();
  const typed = [...new FormData(form)].map(([name, text]) => [name, text.toWellFormed()]);
  const changed = [...form.querySelectorAll("textarea")].some((t) => t.value !== t.defaultValue);
  const turn = form.closest(".turn");
  closeEditor(turn);
  if (!changed) return;
  const report = await run({ ...commandOf(form), ...Object.fromEntries(typed) });
  if (!report?.patch) turn.classList.add("editing"); // refused, and the words are still there
}

function onKey(event) {
  const turn = event.target.closest?.(".editing");
  if (event.isComposing) return;
  if (event.key === "Escape") {
    if (turn) closeEditor(turn);
    else if (document.body.dataset.drawer) showDrawer("");
    else if ("busy" in document.body.dataset) window.longplay.halt();
  } else if (turn && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    turn.querySelector(".editor").requestSubmit();
  } else if (event.target === composer.box() && !event.target.value) {
    const button = { ArrowLeft: "first", ArrowRight: "last" }[event.key];
    if (button) document.querySelector(`#latest .swipes button:${button}-child`)?.click();
  }
}

function openEditor(turn) {
  turn.querySelector(".editor").reset();
  turn.classList.add("editing");
  turn.querySelector("textarea").focus();
}

function closeEditor(turn) {
  turn.classList.remove("editing");
  turn.querySelector("[data-local=edit]").focus();
}

function showDrawer(name, button) {
  document.body.dataset.drawer = name;
  (name ? document.querySelector(`#${name} [data-local=drawer]`) : opener)?.focus();
  opener = name ? button : undefined;
}
