// Files in and out. They are read here and sent inside a command, so the server stores none.

function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function fileCommand(verb, file, mostBytes) {
  return { do: verb, name: file.name, file: file.size > mostBytes ? null : await toBase64(file) };
}

/** Any file can be picked, as the server knows a card or a chat by its content. */
export function pick(verb, onFile) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => onFile(verb, input.files[0]);
  input.click();
}

export function acceptDrops(onFile) {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  const highlight = (on) => document.body.toggleAttribute("data-dropping", on);
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  document.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(false);
    for (const file of event.dataTransfer.files) onFile("card", file);
  });
}

export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
