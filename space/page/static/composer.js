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

export function keepDrafts() {
  document.addEventListener("input", ({ target }) => {
    if (target === box()) tab.set("draft", target.value);
  });
  giveBack(tab.get("draft"));
}

export async function send(session) {
  const text = box().value;
  if (!text.trim() || !session.accepts("send")) return;
  write("");
  tab.set("draft", text); // until the chat holds it
  document.querySelector("#scroll").scrollTo(0, 0); // its direction is reversed: this is the end
  const command = { do: "send", text: text.toWellFormed() };
  const report = await session.run(command, () => tab.set("draft", box().value));
  if (!report?.patch?.add.length) giveBack(text);
}
