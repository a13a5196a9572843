import type { Signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Job } from "../hooks";
import type { Overview, Progress } from "../protocol";

/** What every view is given. There is no overview while the rules are loading, or have errors. */
export interface ViewProps {
  overview?: Overview;
}

export function TextField(props: { label: string; text: Signal<string>; hint?: string; class?: string }): VNode {
  return (
    <label class={`field ${props.class ?? ""}`}>
      {props.label}
      <input
        value={props.text.value}
        placeholder={props.hint}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onInput={(event) => (props.text.value = event.currentTarget.value)}
      />
    </label>
  );
}

export function Checkbox({ label, isOn }: { label: string; isOn: Signal<boolean> }): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={isOn.value} onChange={(event) => (isOn.value = event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function Choice(props: {
  label: string;
  options: string[];
  chosen: string;
  onChoose: (option: string) => void;
}): VNode {
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {props.options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.chosen}
          onClick={() => props.onChoose(option)}
        >
          {option}
        </button>
      ))}
    </div>
  );
}

/** A drop-down list. Each option is its value, and then the text that shows it. */
export function Select(props: {
  options: [string, string][];
  chosen: string;
  onChoose: (value: string) => void;
  /** Needed unless it stands inside a label. */
  label?: string;
  class?: string;
}): VNode {
  return (
    <select
      class={props.class}
      aria-label={props.label}
      value={props.chosen}
      onChange={(event) => props.onChoose(event.currentTarget.value)}
    >
      {props.options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Fault({ text }: { text: string }): VNode | null {
  return text ? (
    <p class="fault" role="alert">
      {text}
    </p>
  ) : null;
}

/** Shows a job's progress and a Stop button while it runs, and its error if it fails. */
export function JobStatus<T>({ job, floats }: { job: Job<T>; floats?: boolean }): VNode {
  const progress = job.progress.value;
  return progress ? (
    <Running progress={progress} floats={floats} isStopping={job.isStopping.value} onStop={() => job.stop()} />
  ) : (
    <Fault text={job.error.value} />
  );
}

/** For work that is usually quick, it floats over the page, and appears only after a moment. */
export function Running(props: {
  progress: Progress;
  floats?: boolean;
  isStopping?: boolean;
  onStop: () => void;
}): VNode {
  const { progress, floats, isStopping, onStop } = props;
  return (
    <div class={floats ? "running floats" : "running"}>
      <span>{isStopping ? "Summing up what it has found" : progress.doing}</span>
      {progress.of > 0 && !isStopping ? (
        <progress aria-label="Progress" value={progress.done} max={progress.of} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <button type="button" onClick={onStop}>
        {isStopping ? "Give up" : "Stop"}
      </button>
    </div>
  );
}

export function Dialog(props: {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) setTimeout(() => document.activeElement === document.body && opener.focus());
    };
  }, []);
  return (
    <dialog ref={dialog} class={props.isWide ? "wide" : undefined} aria-labelledby={titleId} onClose={props.onClose}>
      <h2 id={titleId}>{props.title}</h2>
      {props.children}
      <button class="quiet close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ✕
      </button>
    </dialog>
  );
}

export function FileButton(props: {
  label: string;
  accept?: string;
  kind?: "several" | "folder";
  onPick: (files: File[]) => void;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.webkitdirectory = props.kind === "folder";
  }, [props.kind]);
  const pick = (element: HTMLInputElement): void => {
    const picked = [...(element.files ?? [])];
    element.value = ""; // so that the same file can be picked again
    if (picked.length > 0) props.onPick(picked);
  };
  return (
    <>
      <button onClick={() => input.current?.click()}>{props.label}</button>
      <input
        ref={input}
        type="file"
        hidden
        accept={props.accept}
        multiple={props.kind === "several"}
        onChange={(event) => pick(event.currentTarget)}
      />
    </>
  );
}

/** Returns a form's submit handler that stays on the page. */
export function onSubmit(handle: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle();
  };
}

/** Writes a name from the rules, such as called_shot, as words. */
export function words(name: string): string {
  const spaced = name.replace(/[_-]/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
