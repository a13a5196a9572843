// The page's side of the worker.
import { signal } from "@preact/signals";
import { newWorker, packedEngine } from "./embedded";
import type { FromWorker, Methods, Progress, ToWorker } from "./protocol";

export interface CallOptions {
  /** Asks the engine to stop. It still replies, with what it has found so far. */
  stop?: AbortSignal;
  /** Restarts the engine if it does not stop soon. */
  insist?: boolean;
  onProgress?: (progress: Progress) => void;
}

interface Pending {
  start: ToWorker;
  options: CallOptions;
  settle: (reply: { result?: unknown; error?: string }) => void;
}

/** How many times the engine has started. A restart forgets the game in play, which is then opened from its save. */
export const engineStarts = signal(0);
export const engineFailure = signal("");

const patienceMs = 3000;
const pending = new Map<number, Pending>();
let lastId = 0;
let isReady = false;
let worker = boot(window.firstWorker ?? newWorker());

function boot(started: Worker): Worker {
  started.onmessage = ({ data }: MessageEvent<FromWorker>) => receive(data);
  started.onerror = (event) => receive({ kind: "failed", reason: event.message });
  started.postMessage({ kind: "boot", engine: packedEngine() } satisfies ToWorker);
  return started;
}

function receive(message: FromWorker): void {
  switch (message.kind) {
    case "ready":
      isReady = true;
      for (const { start } of pending.values()) worker.postMessage(start);
      engineStarts.value++;
      break;
    case "progress":
      pending.get(message.id)?.options.onProgress?.(message.progress);
      break;
    case "reply":
      pending.get(message.id)?.settle(JSON.parse(message.reply) as object);
      break;
    case "failed":
      if (isReady) restart(`Cowl could not finish that (${message.reason}). Your work is safe.`);
      else engineFailure.value = `Cowl could not start in this browser (${message.reason}). Try a newer one.`;
  }
}

function restart(reason: string): void {
  worker.terminate();
  isReady = false;
  for (const call of [...pending.values()]) call.settle({ error: reason });
  worker = boot(newWorker());
}

function stopCall(id: number): void {
  const call = pending.get(id);
  if (!call) return;
  if (!isReady) {
    call.settle({ error: "Stopped." });
    return;
  }
  worker.postMessage({ kind: "stop", id } satisfies ToWorker);
  if (call.options.insist) {
    setTimeout(() => {
      if (pending.has(id)) restart("Stopped.");
    }, patienceMs);
  }
}

/** Sends the engine a request. An error that it gives is written for the user. */
export function ask<M extends keyof Methods>(
  method: M,
  request: Methods[M][0],
  options: CallOptions = {},
): Promise<Methods[M][1]> {
  const id = ++lastId;
  const start: ToWorker = { kind: "start", id, method, request: JSON.stringify(request) };
  return new Promise((resolve, reject) => {
    const settle: Pending["settle"] = ({ result, error }) => {
      pending.delete(id);
      if (error === undefined) resolve(result as Methods[M][1]);
      else reject(new Error(error));
    };
    pending.set(id, { start, options, settle });
    options.stop?.addEventListener("abort", () => stopCall(id));
    if (isReady) worker.postMessage(start);
  });
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
