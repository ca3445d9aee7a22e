// A box holds nothing of its own: it shows its draft, or else the chat's value.

import { $, $$ } from "./dom.js";

const GROWS_BY_ITSELF = CSS.supports("field-sizing", "content");

export const valueOf = (box) => (box.type === "checkbox" ? String(box.checked) : box.value);

export function fillBoxes(drafts) {
  for (const turn of $$(".turn")) {
    const text = turn.querySelector(".editor textarea");
    turn.classList.toggle("editing", drafts.get(text.dataset.draft) !== undefined);
  }
  for (const box of $$("[data-draft]")) {
    const draft = drafts.get(box.dataset.draft);
    show(box, draft ?? box.dataset.stored);
    box.toggleAttribute("data-unapplied", draft !== undefined && draft !== box.dataset.stored);
  }
  $("#send").disabled = $("#message").readOnly || !drafts.get("message")?.trim();
}

function show(box, value) {
  const isHalfTyped = box === document.activeElement && !box.validity.valid;
  if (box.type === "checkbox") box.checked = value.toLowerCase() === "true";
  else if (box.value !== value && !isHalfTyped) box.value = value;
  if (!GROWS_BY_ITSELF && box.type === "textarea" && box.checkVisibility()) {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
}
