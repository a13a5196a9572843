// The page's side of the worker.
import { signal } from "@preact/signals";
import { newWorker, packedEngine } from "./embedded";
import type { FromWorker, Methods, Progress, ToWorker } from "./protocol";

export interface CallOptions {
  /** Asks the engine to stop. It still replies, with what it has found so far. */
  stop?: AbortSignal;
  /** Restarts the engine if it has not replied soon after this. */
  abandon?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Pending {
  start: ToWorker;
  options: CallOptions;
  /** It is about the game in play, which a new engine lacks. */
  usesGame: boolean;
  settle: (reply: { result?: unknown; error?: string }) => void;
}

/** A restart forgets the game in play, which is then opened from its save. */
export const engineRestarts = signal(0);
export const engineFailure = signal("");

const patienceMs = 1000;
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

/** The calls that are given up, or else all, get the reason as their error. The rest are sent again. */
function restart(reason: string, isGivenUp: (call: Pending) => boolean = () => true): void {
  worker.terminate();
  engineRestarts.value++;
  isReady = false;
  for (const call of [...pending.values()].filter(isGivenUp)) call.settle({ error: reason });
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
}

function abandonCall(id: number): void {
  setTimeout(() => {
    if (pending.has(id)) restart("Stopped.", (call) => call.options.stop?.aborted === true || call.usesGame);
  }, patienceMs);
}

/** Sends the engine a request. An error that it gives is written for the user. */
export function ask<M extends keyof Methods>(
  method: M,
  request: Methods[M][0],
  options: CallOptions = {},
): Promise<Methods[M][1]> {
  if (options.stop?.aborted) return Promise.reject(new Error("Stopped."));
  const id = ++lastId;
  const start: ToWorker = { kind: "start", id, method, request: JSON.stringify(request) };
  return new Promise((resolve, reject) => {
    const settle: Pending["settle"] = ({ result, error }) => {
      pending.delete(id);
      if (error === undefined) resolve(result as Methods[M][1]);
      else reject(new Error(error));
    };
    pending.set(id, { start, options, settle, usesGame: ["play", "forecast", "unit"].includes(method) });
    options.stop?.addEventListener("abort", () => stopCall(id));
    options.abandon?.addEventListener("abort", () => abandonCall(id));
    if (isReady) worker.postMessage(start);
  });
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
