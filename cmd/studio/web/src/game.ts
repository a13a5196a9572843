// The game being played by hand. The engine holds it, and a save of it is stored after every step.
import { batch, signal } from "@preact/signals";
import { ask, engineRestarts } from "./engine";
import { Job } from "./hooks";
import type { Files, MoveOdds, Position } from "./protocol";
import { filesOf } from "./share";
import { addEntry, earlierEntry, markUndone, restoreStory, story } from "./story";
import { files, notice, project, savedGame, setSavedGame } from "./workspace";

interface Step {
  /** How the story shows it. */
  asked?: string;
  inputs?: string[];
  /** Where to start from, in place of the game that the engine holds. */
  from?: { seed: string } | { save: string };
  isNewStory?: boolean;
  isUndo?: boolean;
}

export const position = signal<Position | undefined>(undefined);
/** The odds of each of the position's moves, as far as they are known. */
export const moveOdds = signal<(MoveOdds | null)[]>([]);
export const step = new Job<void>();
/** The files that the game's rules were read from, by the digest of those rules. An undo may bring earlier rules back. */
const filesRead = new Map<string, Files>();

/** How many restarts there had been when the engine last held the game. */
let holder = -1;
let replacedNotice: typeof notice.value;
let forecasting = new AbortController();

function send({ asked = "", inputs = [], from, isNewStory, isUndo }: Step): Promise<void> {
  if (step.progress.value) return Promise.resolve();
  forecasting.abort();
  if (notice.value === replacedNotice && inputs.length > 0) notice.value = undefined;
  const opening = from ?? (isLost() ? { save: savedGame.value } : undefined);
  const rules = project.value;
  return step.start("Playing", async (options) => {
    const next = await ask("play", { ...rules, ...opening, inputs }, options);
    holder = engineRestarts.value;
    batch(() => {
      if (next.save && next.save !== savedGame.value) setSavedGame(next.save);
      if (isNewStory) story.value = [];
      if (isUndo && !next.failed) markUndone(next.save);
      // A save that waits at a question tells again what led up to that.
      const isRetold = opening !== undefined && !isNewStory && inputs.length === 0 && story.value.length > 0;
      addEntry(
        asked,
        isRetold ? { ...next, why: [], output: next.output.filter((block) => block.story.length === 0) } : next,
      );
      if (opening || (inputs[0]?.trim() === ":reload" && !next.failed)) {
        filesRead.set(next.digest, filesOf(next.layers, rules.files));
      }
      position.value = next;
      moveOdds.value = next.moves.map((move) => move.odds);
    });
    void forecast();
  });
}

/** A restart of the engine forgets the game. */
function isLost(): boolean {
  return holder !== engineRestarts.value && savedGame.value !== "";
}

/** Works out the odds of one move after another, until the next step. */
async function forecast(): Promise<void> {
  forecasting = new AbortController();
  const stop = forecasting.signal;
  for (const [row, known] of moveOdds.value.entries()) {
    const found = known ?? (await ask("forecast", { row }, { stop }).catch(() => ({ text: "", isUnknown: true })));
    if (stop.aborted) return;
    moveOdds.value = moveOdds.value.with(row, found);
  }
}

/** Takes one input of the prompt. The story shows it as `asked`. */
export function enter(input: string, asked = input): void {
  void send({ asked, inputs: [input], isUndo: /^\s*:undo\b/.test(input) });
}

export function canUndo(): boolean {
  const earlier = earlierEntry();
  if (position.value?.picked) return true;
  return earlier !== undefined && (position.value?.canUndo === true || earlier.save !== "");
}

/** The engine's history starts where the game was opened. Before that, there are the story's saves. */
export function undo(): void {
  const save = earlierEntry()?.save;
  if (position.value?.canUndo && !isLost()) enter(":undo", "");
  else if (save) void send({ from: { save }, isUndo: true });
}

export function startGame(inputs: string[], seed: string): Promise<void> {
  return send({ inputs, from: { seed }, isNewStory: true });
}

export function openSave(save: string): Promise<void> {
  return send({ asked: "The game goes on from a save.", from: { save }, isNewStory: true });
}

/** Lets the user have back a game that another has just replaced, until the new one is played. */
export async function replacing(start: () => Promise<void>): Promise<void> {
  const save = savedGame.value;
  const told = story.value;
  const wasOver = position.value?.status?.over;
  await start();
  if (!save || save === savedGame.value || wasOver) return;
  const bringBack = async (): Promise<void> => {
    await openSave(save);
    if (!step.error.value) restoreStory(told);
  };
  replacedNotice = {
    text: "This game replaced the one before.",
    undoLabel: "Bring that back",
    undo: () => void replacing(bringBack),
  };
  notice.value = replacedNotice;
}

/** Gives the engine the stored game, if it lacks it. */
export function resumeGame(): Promise<void> {
  return isLost() ? send({}) : Promise.resolve();
}

/** Opens the game again if it was played with a file that has just been renamed, so that its save has the new name. */
export async function followRenaming(old: string): Promise<void> {
  if (savedGame.value.includes(`"path": ${JSON.stringify(old)}`)) await send({ from: { save: savedGame.value } });
}

export function haveRulesChanged({ digest }: Position): boolean {
  return Object.entries(filesRead.get(digest) ?? {}).some(([name, text]) => (files.value[name] ?? text) !== text);
}
