// On a narrow screen a side column opens over the chat, as a modal dialog.

import { $, $$ } from "./dom.js";

let opener; // where the focus goes back to

export const isDrawerOpen = () => Boolean(document.body.dataset.drawer);

/** With no `name`, close the open one. */
export function showDrawer(name = "", button = undefined) {
  if (!name && !isDrawerOpen()) return;
  document.body.dataset.drawer = name;
  const drawer = name ? $(`#${name}`) : null;
  for (const column of $$("#chats, #chat, #side")) {
    const isOpen = column === drawer;
    column.inert = drawer !== null && !isOpen;
    column.role = isOpen ? "dialog" : null;
    column.ariaModal = isOpen ? "true" : null;
    column.ariaLabel = isOpen ? column.dataset.label : null;
  }
  // Notices go where the visitor is looking.
  (drawer ?? $("#notice-place")).append($("#notice"));
  (drawer?.querySelector("[data-local=drawer]") ?? opener)?.focus();
  opener = button;
}

/** A drawer that has become a column again has no button to close it. */
export function closeDrawersThatFit() {
  addEventListener("resize", () => {
    if ($("[role=dialog] [data-local=drawer]")?.checkVisibility() === false) showDrawer();
  });
}
