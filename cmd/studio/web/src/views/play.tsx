import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { reasonOf } from "../engine";
import { enter, haveRulesChanged, log, openSave, position, resumeGame, startGame, step } from "../game";
import { Dialog, Fault, FileButton, JobStatus, onSubmit, TextField, type ViewProps } from "../parts/controls";
import { Output } from "../parts/output";
import { fightOf, SidePicker } from "../parts/sides";
import { Standing } from "../parts/standing";
import { Moves, QuestionForm } from "../parts/turn";
import type { Position } from "../protocol";
import { download, readText } from "../share";
import { notice, savedGame } from "../workspace";

/** Lets the user have back a game that another has just replaced. */
async function replacing(start: () => Promise<void>): Promise<void> {
  const old = savedGame.value;
  await start();
  if (old && old !== savedGame.value)
    notice.value = { text: "This game replaced the one before.", undo: () => void openSave(old) };
}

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
  useEffect(resumeGame, []);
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

function Setup({ overview, onStarted }: ViewProps & { onStarted: () => void }): VNode {
  const played = useSignal("");
  const seed = useSignal("");
  const hasRealDice = useSignal(false);
  const fight = fightOf(overview);
  const start = async (): Promise<void> => {
    const inputs = [...(hasRealDice.value ? [":dice ask"] : []), `:play ${fight} as ${played.value.trim() || "all"}`];
    await replacing(() => startGame(inputs, seed.value.trim() || `${Math.ceil(Math.random() * 999_999)}`));
    if (!step.error.value) onStarted();
  };
  return (
    <form class="stack" onSubmit={onSubmit(start)}>
      <SidePicker overview={overview} />
      <div class="row even">
        <TextField label="Side or unit that you play" text={played} hint="all" />
        <TextField label="Seed" text={seed} hint="any" />
      </div>
      <label class="check">
        <input type="checkbox" onChange={(event) => (hasRealDice.value = event.currentTarget.checked)} />
        We roll real dice
      </label>
      <button class="primary" disabled={!overview || !fight.trim()}>
        Start the fight
      </button>
      <JobStatus job={step} />
    </form>
  );
}

function Table({ now, onNew }: { now: Position; onNew: () => void }): VNode {
  const typed = useSignal("");
  const story = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => story.current?.scrollTo(0, story.current.scrollHeight), [log.value]);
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
        <button onClick={() => enter(":undo", "Undo")}>Undo</button>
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
        {haveRulesChanged() && <button onClick={() => enter(":reload", "")}>Use the edited rules</button>}
        <span class="grow" />
        <button onClick={onNew}>New fight</button>
        <FileButton label="Open a save" onPick={openSaveFile} />
        <button disabled={!now.save} onClick={() => download("game.json", now.save)}>
          Download the save
        </button>
      </div>
      <section class="card stack" aria-label="Standing">
        {now.status ? <Standing status={now.status} turn={now.turn} /> : <p class="empty">No fight is under way.</p>}
      </section>
      <section class="card stack story-card" aria-label="Story">
        <div ref={story} class="log" role="log" tabIndex={0}>
          {log.value.map((entry) => (
            <div key={entry.id}>
              {entry.asked && <p class="asked">{entry.asked}</p>}
              <Output blocks={entry.blocks} />
              {entry.why.length > 0 && (
                <details class="why">
                  <summary>Why?</summary>
                  <Output blocks={entry.why} />
                </details>
              )}
            </div>
          ))}
        </div>
        <form class="row end" onSubmit={onSubmit(submit)}>
          <TextField label="Anything else" text={typed} hint="3d6 + 2, or :help" class="code grow" />
          <button>Enter</button>
        </form>
      </section>
      <section ref={turn} tabIndex={-1} class="card stack" aria-label="Turn" aria-busy={isBusy}>
        <JobStatus job={step} floats />
        {now.question ? <QuestionForm key={log.value.at(-1)?.id} question={now.question} /> : <Moves now={now} />}
        <Fault text={now.saveFault && `The game could not be saved: ${now.saveFault}`} />
      </section>
    </div>
  );
}
