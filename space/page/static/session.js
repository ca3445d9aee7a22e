// Sends commands to the server one at a time, each with the newest stored copy of the open chat,
// and stores the changes that come back.

import * as store from "./store.js";

const TURNS = ["send", "retry", "continue"];
const TYPED = ["configure", "introduce", "set", "rename"];
const SAVE_MILLISECONDS = 1000;

const flag = (name, value) => document.body.toggleAttribute(`data-${name}`, value);

export class Session {
  #call;
  #otherTabs = new BroadcastChannel("longplay");
  #waiting = []; // commands, the running one first
  #last = Promise.resolve();
  #number = 0;
  #listener = null;
  #id = store.tab.get("chat");
  #revision = 0; // of the copy on screen
  #shown;
  #lost = false;

  constructor(call) {
    this.#call = call;
    this.#otherTabs.onmessage = () => {
      if (!document.querySelector(".editing")) this.run({ do: "open" });
    };
  }

  /** Whether a click counts now. What was typed always waits its turn; a double click does not. */
  accepts(verb) {
    const blocks = (other) => other.do === verb || TURNS.includes(other.do);
    return !this.#lost && (TYPED.includes(verb) || !this.#waiting.some(blocks));
  }

  /** Gives the last report, once it is stored. `onSave` is told of each patch stored before that. */
  run(command, onSave = () => {}) {
    if (!this.accepts(command.do)) return Promise.resolve(null);
    this.#waiting.push(command);
    flag("working", true);
    const result = this.#last.then(() => this.#perform(command, onSave));
    this.#last = result.catch(reportError).then((report) => {
      this.#waiting.shift();
      flag("busy", false);
      flag("working", this.#waiting.length > 0);
      return report;
    });
    return this.#last;
  }

  /** Gives the last report once all commands so far have run. */
  idle() {
    return this.#last;
  }

  async remove(id) {
    if (!this.accepts("open")) return;
    await store.remove(id);
    this.#otherTabs.postMessage("changed");
    await this.run({ do: "open" });
  }

  receive(report) {
    if (report.number === this.#number) this.#listener?.(report);
  }

  /** Gradio sends nothing once it has lost the server. It reloads the page when that is back. */
  setLost(lost) {
    if (lost && !this.#lost) this.fail();
    this.#lost = lost;
  }

  /** The command will never finish. What it had reported so far stands. */
  fail() {
    flag("offline", true);
    this.#listener?.({ done: true });
  }

  async #perform(command, onSave) {
    if (this.#lost) return {};
    const shelf = await store.list();
    const opening = command.do === "open";
    let id = command.id ?? this.#id;
    if (opening && !shelf.some((summary) => summary.id === id)) id = shelf[0]?.id;
    const stored = id ? await store.read(id) : undefined;
    if (id !== this.#id) this.#shown = undefined;
    flag("offline", false);
    if (!opening || command.id) flag("forked", false);

    const saver = new Saver(stored, onSave);
    const report = await new Promise((resolve) => {
      let latest = {};
      this.#listener = (next) => {
        latest = { ...latest, ...next };
        flag("busy", Boolean(latest.busy));
        if (latest.done) resolve(latest);
        else saver.saveSoon(latest);
      };
      const chat = stored && JSON.stringify(stored.chat);
      const stale = stored && stored.revision !== this.#revision;
      const number = ++this.#number;
      // A string, as Gradio takes any key named "path" in an object for a file.
      const call = JSON.stringify({ number, command, chat, stale, shelf, shown: this.#shown });
      this.#call({ call });
    });
    this.#listener = null;
    if ("id" in report) await this.#settle(report, saver);
    return report;
  }

  async #settle(report, saver) {
    await saver.save(report);
    this.#id = report.id ? saver.id : "";
    this.#revision = saver.revision;
    this.#shown = report.shown;
    store.tab.set("chat", this.#id);
    flag("unsaved", store.isUnsaved(this.#id));
    if (saver.wrote) this.#otherTabs.postMessage("changed");
    if (report.id && report.id !== this.#id) {
      flag("forked", true);
      setTimeout(() => this.run({ do: "open" })); // redraws the list, with the copy in it
    }
  }
}

/** Stores one command's reports. Each holds the whole change since the command began. */
class Saver {
  wrote = false;
  #base;
  #onSave;
  #title; // a copy's, which no later patch may undo
  #saved = "null";
  #timer;
  #newest;
  #last = Promise.resolve();

  constructor(stored, onSave) {
    this.#base = stored?.chat ?? { messages: [] };
    this.#onSave = onSave;
    this.id = stored?.chat.id;
    this.revision = stored?.revision ?? 0;
  }

  /** A streamed reply is stored now and then, so that a closed tab loses a second of it at most. */
  saveSoon(report) {
    const delay = this.#newest ? SAVE_MILLISECONDS : 0;
    this.#newest = report;
    this.#timer ??= setTimeout(() => this.save(this.#newest), delay);
  }

  save(report) {
    this.#timer = clearTimeout(this.#timer);
    this.#last = this.#last.then(() => this.#write(report));
    return this.#last;
  }

  async #write({ id, patch }) {
    const text = JSON.stringify(patch);
    if (!id || text === this.#saved) return;
    this.#saved = text;
    const { set, keep, add } = patch ?? { keep: Infinity, add: [] };
    if (id !== this.#base.id) {
      this.#base = { id, messages: [] };
      Object.assign(this, { id, revision: 0 });
    }
    const messages = [...this.#base.messages.slice(0, keep), ...add];
    const chat = { ...this.#base, ...set, messages, id: this.id };
    const kept = await store.keep({ ...chat, title: this.#title ?? chat.title }, this.revision);
    if (kept.id !== this.id) this.#title = kept.title;
    Object.assign(this, { id: kept.id, revision: kept.revision, wrote: true });
    this.#onSave(patch);
  }
}
