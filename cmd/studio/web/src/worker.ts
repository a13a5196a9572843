// Runs the engine, so that the page never waits for it. Go's wasm_exec.js is put before this script.
import type { FromWorker, ToWorker } from "./protocol";
import { unpack } from "./unpack";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare function cowlStart(id: number, method: string, request: string): void;
declare function cowlStop(id: number): void;

function send(message: FromWorker): void {
  postMessage(message);
}

Object.assign(globalThis, {
  cowlProgress: (id: number, doing: string, done: number, of: number) =>
    send({ kind: "progress", id, progress: { doing, done, of } }),
  cowlReply: (id: number, reply: string) => send({ kind: "reply", id, reply }),
});

async function boot(engine: string): Promise<void> {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(unpack(engine), go.importObject);
  const running = go.run(instance);
  send({ kind: "ready" });
  await running;
  throw new Error("it ran out of memory, or went wrong");
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  switch (data.kind) {
    case "boot":
      boot(data.engine).catch((error: unknown) => send({ kind: "failed", reason: String(error) }));
      break;
    case "start":
      cowlStart(data.id, data.method, data.request);
      break;
    case "stop":
      cowlStop(data.id);
  }
};
