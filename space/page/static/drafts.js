// What the visitor has typed or set and the chat does not hold yet. Each draft belongs to a chat;
// those made before there is one belong to the chat "".

import { shared } from "./local.js";

const startOf = (chat) => `draft.${chat}.`;

function read(chat) {
  const start = startOf(chat);
  return new Map(shared.keys(start).map((key) => [key.slice(start.length), shared.get(key)]));
}

export class Drafts {
  #chat = "";
  #open = new Map(); // the open chat's, which outlast its deletion in another tab
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  get isEmpty() {
    return this.#open.size === 0;
  }

  get(name) {
    return this.#open.get(name);
  }

  /** The open chat's drafts whose names have this start. */
  all(start) {
    return Object.fromEntries([...this.#open].filter(([name]) => name.startsWith(start)));
  }

  /** `undefined` removes it. */
  set(name, value, chat = this.#chat) {
    if (value === undefined) shared.delete(startOf(chat) + name);
    else shared.set(startOf(chat) + name, value);
    this.reread(startOf(chat) + name);
  }

  /** Take the stored value of `key`, if that is a draft of the open chat. */
  reread(key) {
    if (!key.startsWith(startOf(this.#chat))) return;
    const [name, value] = [key.slice(startOf(this.#chat).length), shared.get(key)];
    if (value === undefined) this.#open.delete(name);
    else this.#open.set(name, value);
    this.#onChange();
  }

  /** Empty these boxes, and give what they held. */
  take(...names) {
    const taken = names.map((name) => [name, this.get(name)]).filter(([, text]) => text);
    for (const name of names) this.set(name, undefined);
    return Object.fromEntries(taken);
  }

  /** Put each text ahead of anything typed in its box since. */
  giveBack(texts, chat) {
    for (const [name, text] of Object.entries(texts)) {
      const both = [text, this.#of(chat, name)].filter(Boolean);
      if (text) this.set(name, both.join(name.startsWith("value.") ? " " : "\n"), chat);
    }
  }

  /** The reverse of `giveBack`, for each text that has not been touched. */
  withdraw(texts, chat) {
    for (const [name, text] of Object.entries(texts)) {
      const held = this.#of(chat, name);
      if (held === text) this.set(name, undefined, chat);
      else if (text && held?.startsWith(`${text}\n`))
        this.set(name, held.slice(text.length + 1), chat);
    }
  }

  /** The chat now holds these values. A draft that has changed since stays. */
  release(values, chat) {
    for (const [name, value] of Object.entries(values)) {
      if (this.#of(chat, name) === value) this.set(name, undefined, chat);
    }
  }

  open(chat) {
    this.#chat = chat;
    this.#open = read(chat);
    this.#onChange();
  }

  /** Open `chat`, and bring along the drafts of a chat that does not exist. */
  moveTo(chat) {
    const moved = [...this.#open];
    this.forget(this.#chat);
    this.open(chat);
    for (const [name, value] of moved) {
      if (name.startsWith("setting.")) this.set(name, value);
      else this.giveBack({ [name === "note" ? "note" : "message"]: value }, chat);
    }
  }

  /** Store the open chat's drafts again, after another tab has removed them. */
  rescue() {
    for (const [name, value] of this.#open) shared.set(startOf(this.#chat) + name, value);
  }

  forget(chat) {
    for (const key of shared.keys(startOf(chat))) shared.delete(key);
  }

  #of(chat, name) {
    return chat === this.#chat ? this.get(name) : shared.get(startOf(chat) + name);
  }
}
