// Has the story so far written beside the outbox, so that no command waits for it.

import { withChat } from "./exchange.js";
import { randomId } from "./local.js";
import * as server from "./server.js";

export class Summariser {
  #onWritten;
  #aborter = null; // of the call under way
  #pause = null; // "turn" after a failure, until the next one; "chat" if none can be written

  /** `onWritten(chat, summary)` must store it, with a command. */
  constructor(onWritten) {
    this.#onWritten = onWritten;
  }

  noteTurn() {
    if (this.#pause === "turn") this.#pause = null;
  }

  /** The chat has been left. It still wants its summary when it is next played. */
  leave() {
    this.#aborter?.abort();
    this.#aborter = this.#pause = null;
  }

  /** A failure is not told: play goes on with the summary that there is. */
  async ask(chat) {
    if (this.#aborter || this.#pause) return;
    const { signal } = (this.#aborter = new AbortController());
    const frame = await withChat(chat, (source) => lastFrame(source, signal)).catch(() => null);
    if (signal.aborted) return;
    this.#aborter = null;
    if (frame?.summary) this.#onWritten(chat, frame.summary);
    else this.#pause = frame?.completed ? "chat" : "turn";
  }
}

async function lastFrame(source, signal) {
  const call = { id: randomId(), command: { do: "summarize" }, ...source };
  for await (const frame of server.frames(call, signal)) if (frame.done) return frame;
}
