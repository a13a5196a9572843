// What the game is waiting for: a move, or the answer to a question.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { enter, moveOdds } from "../game";
import type { Move, MoveOdds, Position, Question } from "../protocol";
import { Checkbox, onSubmit } from "./controls";

/** With more choices than this, typing may be quicker than looking. */
const mostToScan = 12;

export function Moves({ now }: { now: Position }): VNode {
  const keepsTurn = useSignal(false);
  if (!now.turn) {
    const ending = now.status?.winner
      ? `The fight is over: a win for ${now.status.winner}.`
      : "The fight is over, and drawn.";
    return (
      <p class="empty">
        {now.status?.over ? ending : "It is nobody's turn. Start a new fight, or type at the prompt."}
      </p>
    );
  }
  const title = now.picked ? `${now.turn}: ${now.picked}` : `${now.turn}'s turn`;
  const make = (move: Move): void => {
    if (move.others > 0) {
      enter(move.input, "");
      return;
    }
    enter(
      keepsTurn.value ? `${move.input}+` : move.input,
      [now.turn, now.picked, move.name].filter(Boolean).join(": "),
    );
    keepsTurn.value = false;
  };
  const notesOf = (move: Move, odds?: MoveOdds | null): string => {
    if (odds?.isUnknown) return `(No odds: this move can fail.) ${move.about}`;
    const changesOthers = now.moves.some((other, row) => other.action === move.action && moveOdds.value[row]?.text);
    return odds && changesOthers ? "No change." : move.about;
  };
  const buttons = (areListed: boolean): VNode => (
    <div class="list moves">
      {now.moves.map(
        (move, row) =>
          move.isListed === areListed && (
            <MoveButton
              key={move.input}
              move={move}
              odds={moveOdds.value[row]}
              notes={notesOf(move, moveOdds.value[row])}
              onClick={() => make(move)}
            />
          ),
      )}
    </div>
  );
  const unlisted = now.moves.filter((move) => !move.isListed).length;
  return (
    <>
      <h2>{title}</h2>
      <div class="row">
        {now.controls.map((control) => (
          <button key={control.name} onClick={() => enter(control.input, "")}>
            {control.name}
          </button>
        ))}
      </div>
      {buttons(true)}
      {unlisted > 0 && (
        <details>
          <summary>{unlisted} more</summary>
          {buttons(false)}
        </details>
      )}
      <Checkbox label="Keep the turn, for another move" isOn={keepsTurn} />
      <p class="hint">Odds such as “-1.5 (60%)” are the average change, and the chance of any.</p>
    </>
  );
}

/** The odds come later, and have their room from the start so that no button moves under the pointer. */
function MoveButton(props: { move: Move; odds?: MoveOdds | null; notes: string; onClick: () => void }): VNode {
  const { move, odds, notes, onClick } = props;
  return (
    <button title={[odds?.text, move.about].filter(Boolean).join("\n")} data-pending={!odds} onClick={onClick}>
      <b>
        {move.distance && <span class="distance">{move.distance}</span>}
        {move.name}
        {move.others > 0 && <span class="dim">{` or ${move.others} more…`}</span>}
      </b>
      <span class={odds?.text ? "notes odds" : "notes hint"}>{odds?.text || notes}</span>
    </button>
  );
}

export function QuestionForm({ question }: { question: Question }): VNode {
  const typed = useSignal("");
  const stands = useSignal(false);
  const input = useRef<HTMLInputElement>(null);
  const isRoll = question.dice !== "" || question.deck !== "";
  useLayoutEffect(() => {
    if (isRoll) input.current?.focus();
  }, []);
  const answer = (text: string, shown = text): void => {
    const told = question.secret ? "(secret)" : shown || question.default || "left to Cowl";
    const isToStand = stands.value && !(isRoll && text);
    enter(
      isToStand ? `${text}!` : text,
      `${question.who && !isRoll ? `${question.who}: ` : ""}${question.text} → ${told}`,
    );
  };
  const choices = question.expected === "yes or no" ? ["yes", "no"] : question.choices;
  const inputOf = (choice: string, i: number): string => (question.numbered ? `${i + 1}` : choice);
  const ticked = typed.value.split(/\s*,\s*/).filter(Boolean);
  const toggle = (item: string): void => {
    typed.value = (ticked.includes(item) ? ticked.filter((other) => other !== item) : [...ticked, item]).join(", ");
  };
  const submit = (): void => {
    const names = ticked.map((item) => choices.find((choice, i) => inputOf(choice, i) === item) ?? item);
    answer(typed.value, question.several ? names.join(", ") : typed.value);
  };
  const isTyped = choices.length === 0 || choices.length > mostToScan;
  return (
    <form class="stack" onSubmit={onSubmit(submit)}>
      <h2>{isRoll ? question.text : `${question.who || "GM"}: ${question.text}`}</h2>
      {question.secret && <p class="hint">This choice is secret, so the others should look away.</p>}
      {question.several && <p class="hint">Pick as many as apply.</p>}
      <div class="row choices">
        {choices.map((choice, i) => (
          <button
            key={i}
            type="button"
            aria-pressed={question.several ? ticked.includes(inputOf(choice, i)) : undefined}
            onClick={() => (question.several ? toggle(inputOf(choice, i)) : answer(inputOf(choice, i), choice))}
          >
            {choice}
          </button>
        ))}
      </div>
      <div class="row end">
        {isTyped && (
          <label class="field grow">
            {`Type ${question.expected}`}
            <input
              ref={input}
              class={question.secret ? "secret" : undefined}
              autocomplete="off"
              value={typed.value}
              onInput={(event) => (typed.value = event.currentTarget.value)}
            />
          </label>
        )}
        {(isTyped || question.several) && (
          <button class="primary" disabled={!typed.value.trim()}>
            Answer
          </button>
        )}
      </div>
      <button type="button" onClick={() => answer("")}>
        {isRoll || !question.default ? "Leave it to Cowl" : `Leave it to Cowl: ${question.default}`}
      </button>
      {question.stands ? (
        <p class="hint">This answer stands for the scene.</p>
      ) : (
        <Checkbox
          label={isRoll ? "Leave all such rolls to Cowl in this scene" : "Do the same for the rest of the scene"}
          isOn={stands}
        />
      )}
    </form>
  );
}
