import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { reasonOf } from "../engine";
import { canUndo, enter, haveRulesChanged, openSave, position, replacing, resumeGame, step, undo } from "../game";
import { Dialog, Fault, FileButton, JobStatus, onSubmit, TextField, type ViewProps } from "../parts/controls";
import { Output } from "../parts/output";
import { Setup } from "../parts/setup";
import { Standing } from "../parts/standing";
import { Moves, QuestionForm } from "../parts/turn";
import type { Position } from "../protocol";
import { download, readText } from "../share";
import { story } from "../story";
import { games, savedGame } from "../workspace";

function openSaveFile([file]: File[]): void {
  if (!file) return;
  const open = (save: string): Promise<void> => {
    if (!save.trim()) throw new Error(`${file.name} is empty.`);
    return replacing(() => openSave(save));
  };
  readText(file)
    .then(open)
    .catch((error: unknown) => (step.error.value = reasonOf(error)));
}

export function Play({ overview }: ViewProps): VNode {
  const isSettingUp = useSignal(false);
  useEffect(() => void resumeGame(), []);
  const close = (): void => {
    isSettingUp.value = false;
  };
  if (!position.value) {
    return (
      <section class="page narrow card stack">
        <h1>Play a fight</h1>
        <Setup overview={overview} onStarted={close} />
        <div class="row">
          <FileButton label="Open a save" onPick={openSaveFile} />
          {savedGame.value && (
            <button onClick={() => download("game.json", savedGame.value)}>Download the last game</button>
          )}
        </div>
      </section>
    );
  }
  return (
    <>
      <Table now={position.value} onNew={() => (isSettingUp.value = true)} />
      {isSettingUp.value && (
        <Dialog title="A new fight" onClose={close}>
          <Setup overview={overview} onStarted={close} />
        </Dialog>
      )}
    </>
  );
}

function Table({ now, onNew }: { now: Position; onNew: () => void }): VNode {
  const typed = useSignal("");
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [story.value]);
  const turn = useRef<HTMLElement>(null);
  useEffect(() => {
    // The button that was pressed may be gone, and the keyboard should not have to start from the top.
    if (document.activeElement === document.body) turn.current?.focus({ preventScroll: true });
  }, [now]);
  const isBusy = step.progress.value !== undefined;
  const submit = (): void => {
    if (isBusy || !typed.value.trim()) return;
    enter(typed.value);
    typed.value = "";
  };
  return (
    <div class="page table">
      <div class="row toolbar">
        <button disabled={!canUndo()} onClick={undo}>
          Undo
        </button>
        <button disabled={!now.turn || now.question !== null} onClick={() => enter(":hint", "Hint")}>
          Hint
        </button>
        <button
          aria-pressed={now.realDice}
          disabled={now.question !== null}
          onClick={() => enter(now.realDice ? ":dice auto" : ":dice ask", "")}
        >
          Real dice
        </button>
        {haveRulesChanged(now) && <button onClick={() => enter(":reload", "")}>Use the edited rules</button>}
        <span class="grow hint">Played under {now.layers.map((name) => games[name] ?? name).join(", ")}</span>
        <button onClick={onNew}>New fight</button>
        <FileButton label="Open a save" onPick={openSaveFile} />
        <button disabled={!now.save} onClick={() => download("game.json", now.save)}>
          Download the save
        </button>
      </div>
      <section class="card stack" aria-label="Standing">
        {now.status ? <Standing status={now.status} now={now} /> : <p class="empty">No fight is under way.</p>}
      </section>
      <section class="card story-card" aria-label="Story">
        <div ref={log} class="log" role="log" tabIndex={0}>
          {story.value.map((entry) => (
            <div key={entry.id} class={entry.isUndone ? "undone" : undefined}>
              {entry.asked && <p class="asked">{entry.asked}</p>}
              <Output blocks={entry.blocks} why={entry.why} />
            </div>
          ))}
        </div>
      </section>
      <section ref={turn} tabIndex={-1} class="card stack" aria-label="Turn" aria-busy={isBusy}>
        <JobStatus job={step} floats />
        {now.question ? <QuestionForm key={story.value.at(-1)?.id} question={now.question} /> : <Moves now={now} />}
        <Fault text={now.saveFault && `The game could not be saved: ${now.saveFault}`} />
      </section>
      <form class="card row end prompt" onSubmit={onSubmit(submit)}>
        <TextField label="Anything else" text={typed} hint="3d6 + 2, or :help" class="code grow" />
        <button>Enter</button>
      </form>
    </div>
  );
}
