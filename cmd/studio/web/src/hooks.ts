import { signal, type Signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { reasonOf, type CallOptions } from "./engine";
import type { Progress } from "./protocol";

export interface Query<T> {
  /** The latest result, which stays in view while the next is worked out. */
  value?: T;
  error: string;
  isStale: boolean;
  stop: () => void;
}

/** Asks again whenever one of the inputs changes, and stops the question before. */
export function useQuery<T>(load: (options: CallOptions) => Promise<T>, inputs: unknown[], delayMs = 0): Query<T> {
  const [answer, setAnswer] = useState<{ value?: T; error: string; inputs?: unknown[] }>({ error: "" });
  const stopper = useMemo(() => new AbortController(), inputs);
  useLayoutEffect(() => {
    const timer = setTimeout(() => {
      load({ stop: stopper.signal }).then(
        (value) => stopper.signal.aborted || setAnswer({ value, error: "", inputs }),
        (error: unknown) => stopper.signal.aborted || setAnswer({ error: reasonOf(error), inputs }),
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, inputs);
  const stop = (): void => {
    stopper.abort();
    setAnswer({ error: "Stopped.", inputs });
  };
  return { ...answer, stop, isStale: !answer.inputs?.every((input, i) => input === inputs[i]) };
}

/** How long work that nobody wants any more may take to end by itself. */
const patienceMs = 3000;

/** Long work that the user starts and may stop. It goes on while another tab of the page is in view. */
export class Job<T> {
  readonly result: Signal<T | undefined> = signal();
  readonly error = signal("");
  /** Set while it runs. */
  readonly progress: Signal<Progress | undefined> = signal();
  /** It has been asked to stop, and is summing up what it has found. */
  readonly isStopping = signal(false);
  private stopper?: AbortController;
  private abandoner?: AbortController;

  /** The work may call show with its results so far. */
  async start(doing: string, work: (options: CallOptions, show: (soFar: T) => void) => Promise<T>): Promise<void> {
    this.clear();
    const stopper = new AbortController();
    const ifLatest =
      <V>(target: Signal<V>) =>
      (value: V) => {
        if (this.stopper === stopper) target.value = value;
      };
    this.stopper = stopper;
    this.abandoner = new AbortController();
    const options = { stop: stopper.signal, abandon: this.abandoner.signal, onProgress: ifLatest(this.progress) };
    this.progress.value = { doing, done: 0, of: 0 };
    const show = ifLatest(this.result);
    try {
      show(await work(options, show));
    } catch (error) {
      ifLatest(this.error)(stopper.signal.aborted ? "Stopped." : reasonOf(error));
    }
    ifLatest(this.progress)(undefined);
  }

  /** The first call waits for the results so far, and a second gives them up. */
  stop(): void {
    if (this.isStopping.value) this.abandoner?.abort();
    this.isStopping.value = true;
    this.stopper?.abort();
  }

  clear(): void {
    const { stopper, abandoner } = this;
    stopper?.abort();
    setTimeout(() => abandoner?.abort(), patienceMs);
    this.isStopping.value = false;
    this.stopper = undefined;
    this.result.value = undefined;
    this.progress.value = undefined;
    this.error.value = "";
  }
}
