// The list of chats. It is drawn here, so that no command has to upload it.

import { $, fromTemplate, morph } from "./dom.js";
import { language, t } from "./words.js";

let dates;

export function drawShelf(summaries, openId) {
  dates ??= new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  morph(
    $("#shelf ul"),
    summaries.map((summary) => entry(summary, summary.id === openId)),
  );
}

function entry({ id, title, name, length, updated }, isOpen) {
  const element = fromTemplate("entry");
  const count = t(length === 1 ? "one_message" : "messages", { count: length });
  element.dataset.key = id;
  element.querySelector("b").textContent = title || t("untitled");
  element.querySelector("small").textContent = `${name} · ${count}`;
  const time = { dateTime: new Date(updated).toISOString(), textContent: dates.format(updated) };
  Object.assign(element.querySelector("time"), time);
  element.querySelector(".entry").setAttribute("aria-current", isOpen);
  for (const button of element.querySelectorAll("button")) button.value = id;
  return element;
}
