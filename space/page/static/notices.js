// Notices. A frame never removes one: only the visitor does, by closing it or by moving on.

import { $, $$, fromTemplate } from "./dom.js";
import { MOVES, TURNS } from "./outbox.js";
import { t } from "./words.js";

function banner({ text, error, detail = "", items = [], offers = [] }) {
  const element = fromTemplate("banner");
  const [list, details, buttons] = element.querySelectorAll("ul, details, .offers");
  element.classList.toggle("error", error);
  element.querySelector("p").textContent = text;
  element.querySelector("small").textContent = detail;
  list.append(
    ...items.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  const offered = offers.map((offer) => {
    const button = Object.assign(buttons.firstElementChild.cloneNode(), {
      textContent: offer.text,
    });
    button.dataset.command = JSON.stringify(offer.command);
    return button;
  });
  buttons.replaceChildren(...offered);
  [list.hidden, details.hidden, buttons.hidden] = [!items.length, !detail, !offers.length];
  return element;
}

function clear(isStale) {
  for (const element of $$("#notices [data-verb]")) if (isStale(element)) element.remove();
}

const isError = (element) => element.classList.contains("error");

/** It replaces the last notice of its verb, and a remark also replaces any other remark. */
export function show(notice, verb) {
  clear((old) => old.dataset.verb === verb || !(isError(old) || notice.error));
  const element = banner(notice);
  element.dataset.verb = verb;
  $("#notices").append(element);
}

export const showError = (label, verb) => show({ text: t(label), error: true }, verb);

/** An error stays until its command is tried again, a turn is played or the chat is left. */
export function clearFor(verb) {
  const movesOn = [...TURNS, ...MOVES].includes(verb);
  clear((old) => movesOn || old.dataset.verb === verb || !isError(old));
}

/** They were for the chat that was open. */
export const clearOffers = () => clear((old) => old.querySelector("[data-command]"));

/** Tell of a condition for as long as it holds. `offers` has a command for each label. */
export function hold(label, holds, offers = {}) {
  const old = $(`#notices [data-condition="${label}"]`);
  if (!holds) old?.remove();
  if (!holds || old) return;
  const worded = Object.entries(offers).map(([name, command]) => ({ text: t(name), command }));
  const element = banner({ text: t(label), error: true, offers: worded });
  element.dataset.condition = label;
  element.querySelector("[data-local=dismiss]").remove();
  $("#notices").prepend(element);
}
