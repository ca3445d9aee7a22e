// The message box. What is typed there survives a reload, an error and a server that has gone.

import { tab } from "./store.js";

export const box = () => document.querySelector("#message textarea");

function write(text) {
  box().value = text;
  box().dispatchEvent(new Event("input", { bubbles: true })); // tells Gradio
}

/** Put `text` ahead of anything typed since. */
export function giveBack(text) {
  write([text, box().value].filter(Boolean).join("\n"));
}

/** Take the focus if nothing has it, but not on a phone, where that would raise the keyboard. */
export function offerFocus() {
  const free = document.activeElement === document.body;
  if (free && getSelection().isCollapsed && matchMedia("(hover: hover)").matches) box().focus();
}

/** The transcript scrolls in reverse, so 0 is its end. */
export const scrollToEnd = () => document.querySelector("#scroll").scrollTo(0, 0);

export function keepDrafts() {
  document.addEventListener("input", ({ target }) => {
    if (target === box()) tab.set("draft", target.value);
  });
  giveBack(tab.get("draft"));
}

/** The status and suggestions come after the reply, when a quick reader has already answered it. */
async function mayGoAhead(session) {
  if (session.accepts("send")) return true;
  document.body.toggleAttribute("data-queued", true);
  const report = await session.idle();
  document.body.toggleAttribute("data-queued", false);
  return Boolean(report?.completed);
}

export async function send(session) {
  if (box().value.trim() && !(await mayGoAhead(session))) return;
  const text = box().value;
  if (!text.trim() || !session.accepts("send")) return;
  write("");
  tab.set("draft", text); // until the chat holds it
  scrollToEnd();
  navigator.storage?.persist?.(); // else a browser that is short of disk may clear the chats
  const command = { do: "send", text: text.toWellFormed() };
  const report = await session.run(command, () => tab.set("draft", box().value));
  if (!report?.patch?.add.length) giveBack(text);
}
