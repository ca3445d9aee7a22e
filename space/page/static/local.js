// Small values in Web Storage. A write is done when it returns, so a reload cannot come first.

const PREFIX = "longplay.";

/** What a browser refuses to store lives on in memory, until the tab closes. */
class Values {
  #storage;
  #refused = new Map();

  constructor(name) {
    try {
      this.#storage = window[name];
    } catch {
      // The browser forbids it.
    }
  }

  get hasUnsaved() {
    return this.#refused.size > 0;
  }

  get(key) {
    return this.#refused.get(key) ?? this.#storage?.getItem(PREFIX + key) ?? undefined;
  }

  set(key, value) {
    try {
      this.#storage.setItem(PREFIX + key, value);
      this.#refused.delete(key);
    } catch {
      this.#refused.set(key, value);
    }
  }

  delete(key) {
    this.#refused.delete(key);
    this.#storage?.removeItem(PREFIX + key);
  }

  keys(start) {
    const stored = Object.keys(this.#storage ?? {}).filter((key) => key.startsWith(PREFIX));
    const all = [...stored.map((key) => key.slice(PREFIX.length)), ...this.#refused.keys()];
    return [...new Set(all)].filter((key) => key.startsWith(start));
  }
}

export const shared = new Values("localStorage");
export const ofTab = new Values("sessionStorage");

export function onChangeElsewhere(listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** To the other tabs. A browser that denies storage may deny this too. */
export function openChannel() {
  try {
    return new BroadcastChannel("longplay");
  } catch {
    return { postMessage() {} };
  }
}

/**
 * A page served by plain HTTP from another machine has no locks, and one that is denied storage is
 * refused them. There, revisions must do.
 */
export async function withLock(name, work, signal) {
  if (!navigator.locks) return work();
  let wasGranted = false;
  const begin = () => ((wasGranted = true), work());
  try {
    return await navigator.locks.request(PREFIX + name, { signal }, begin);
  } catch (error) {
    if (wasGranted || signal?.aborted) throw error;
    return work();
  }
}
