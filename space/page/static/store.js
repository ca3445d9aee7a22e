// The chats in this browser. IndexedDB holds far more than localStorage, and its transactions let
// a tab write only over the revision that it read.

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("longplay", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("chats", { keyPath: "id" });
    opening.result.createObjectStore("summaries", { keyPath: "id" });
  };
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

// What the browser refused to store lives on here, until it can be stored or the tab closes.
const unsaved = new Map();

/** Run `work` in one transaction, and give what its returned function says once that is over. */
async function transact(mode, work) {
  const transaction = (await database).transaction(["chats", "summaries"], mode);
  const result = work(transaction.objectStore("chats"), transaction.objectStore("summaries"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result?.());
    transaction.onabort = () => reject(transaction.error);
  });
}

function summarise(chat, revision) {
  const { id, title, character, messages } = chat;
  return { id, title, name: character.name, length: messages.length, revision, updated: Date.now() };
}

export const hasUnsaved = () => unsaved.size > 0;
export const isUnsaved = (id) => unsaved.has(id);

/** Summaries of all chats, newest first. */
export async function list() {
  const stored = await transact("readonly", (_, summaries) => {
    const all = summaries.getAll();
    return () => all.result;
  }).catch(() => []);
  const held = [...unsaved.values()].map(({ summary }) => summary);
  const all = [...held, ...stored.filter(({ id }) => !unsaved.has(id))];
  return all.sort((a, b) => b.updated - a.updated);
}

/** `{chat, revision}`, or undefined. */
export async function read(id) {
  if (unsaved.has(id)) return unsaved.get(id);
  return transact("readonly", (chats, summaries) => {
    const [chat, summary] = [chats.get(id), summaries.get(id)];
    return () => chat.result && { chat: chat.result, revision: summary.result.revision };
  }).catch(() => undefined);
}

/** Store `chat` over `revision` (0 if new). Gives the revision now, or null if another tab won. */
async function write(chat, revision) {
  try {
    const written = await transact("readwrite", (chats, summaries) => {
      let next = null;
      summaries.get(chat.id).onsuccess = ({ target }) => {
        if ((target.result?.revision ?? 0) !== revision) return;
        next = revision + 1;
        chats.put(chat);
        summaries.put(summarise(chat, next));
      };
      return () => next;
    });
    unsaved.delete(chat.id);
    return written;
  } catch {
    unsaved.set(chat.id, { chat, revision, summary: summarise(chat, revision) });
    return revision;
  }
}

/** As `write`, but a chat that lost to another tab is kept as a copy. Gives what it kept. */
export async function keep(chat, revision) {
  const written = await write(chat, revision);
  if (written !== null) return { id: chat.id, title: chat.title, revision: written };
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return keep({ ...chat, id, title: `${chat.title} (2)`.trim() }, 0);
}

export async function remove(id) {
  unsaved.delete(id);
  await transact("readwrite", (chats, summaries) => {
    chats.delete(id);
    summaries.delete(id);
  }).catch(() => {});
  // There may be room now.
  for (const { chat, revision } of [...unsaved.values()]) await keep(chat, revision);
}

/** Values that outlive a reload but belong to one tab. A browser may forbid even these. */
export const tab = {
  get(key) {
    try {
      return sessionStorage.getItem(`longplay.${key}`) ?? "";
    } catch {
      return "";
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(`longplay.${key}`, value);
    } catch {
      // Only a convenience is lost.
    }
  },
};
