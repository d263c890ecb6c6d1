// Sends levels to the worker. Only the latest request matters, so at most one waits.

import type { Source } from "./level/level.ts";

/** A search that takes longer is shown as in progress, and is terminated by the next request. */
const SLOW_SEARCH_MS = 250;
/** The idle time after which a level without a route is drawn again, with its reachable cells. */
const DETAIL_DELAY_MS = 150;

export interface SearchRequest {
  source: Source;
  reachableCells: boolean;
}

export type SearchReply = { status: string; picture: string } | { error: string };

interface SearchListener {
  onReply(reply: SearchReply): void;
  onSlowChange(isSlow: boolean): void;
}

export class SearchClient {
  readonly #listener: SearchListener;
  #worker: Worker | undefined;
  #isReady = false;
  #isSlow = false;
  #running: SearchRequest | undefined;
  #pending: SearchRequest | undefined;
  /** Whether the reply to `#running` is to be dropped. */
  #isObsolete = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(listener: SearchListener) {
    this.#listener = listener;
  }

  search(source: Source, reachableCells = false): void {
    this.#pending = { source, reachableCells };
    if (this.#isSlow) this.#terminateWorker();
    this.#worker ??= this.#createWorker();
    this.#sendPending();
  }

  /** Drops every request. A fast search is left to finish, since a new worker would take longer. */
  cancel(): void {
    this.#pending = undefined;
    this.#isObsolete = true;
    if (this.#isSlow) this.#terminateWorker();
    if (!this.#running) clearTimeout(this.#timer);
  }

  #createWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<SearchReply | "ready">) => {
      this.#isReady = true;
      if (data === "ready") this.#sendPending();
      else this.#receive(data);
    };
    worker.onerror = ({ message }) => {
      this.#terminateWorker();
      this.#listener.onReply({ error: `The search failed: ${message ?? "the worker did not load"}` });
    };
    return worker;
  }

  #sendPending(): void {
    if (!this.#isReady || this.#running || !this.#pending) return;
    [this.#running, this.#pending, this.#isObsolete] = [this.#pending, undefined, false];
    this.#worker?.postMessage(this.#running);
    this.#setTimer(SLOW_SEARCH_MS, () => {
      this.#setSlow(true);
      if (this.#pending) this.search(this.#pending.source);
      else if (this.#isObsolete) this.#terminateWorker();
    });
  }

  #receive(reply: SearchReply): void {
    const [request, isObsolete] = [this.#running, this.#isObsolete];
    this.#finishSearch();
    if (request && !isObsolete && !request.reachableCells && "status" in reply && reply.status === "none") {
      this.#setTimer(DETAIL_DELAY_MS, () => this.search(request.source, true));
    }
    // The worker begins the next search while this reply is drawn.
    this.#sendPending();
    if (!isObsolete) this.#listener.onReply(reply);
  }

  #terminateWorker(): void {
    this.#worker?.terminate();
    [this.#worker, this.#isReady] = [undefined, false];
    this.#finishSearch();
  }

  #finishSearch(): void {
    clearTimeout(this.#timer);
    this.#running = undefined;
    this.#setSlow(false);
  }

  #setTimer(delayMs: number, callback: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, delayMs);
  }

  #setSlow(isSlow: boolean): void {
    this.#isSlow = isSlow;
    this.#listener.onSlowChange(isSlow);
  }
}
