// What the game is waiting for: a move, or the answer to a question.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { enter } from "../game";
import type { Move, Position, Question } from "../protocol";
import { onSubmit } from "./controls";

export function Moves({ now }: { now: Position }): VNode {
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
  const rest = now.moves.filter((move) => !move.isListed);
  return (
    <>
      <h2>{now.picked ? `${now.turn}: ${now.picked}` : `${now.turn}'s turn`}</h2>
      <div class="row">
        {now.controls.map((control) => (
          <button key={control.name} onClick={() => enter(control.input, "")}>
            {control.name}
          </button>
        ))}
      </div>
      {now.moves.some((move) => move.odds) && <p class="hint">Each shows its average change, and the chance of any.</p>}
      <MoveList moves={now.moves.filter((move) => move.isListed)} />
      {rest.length > 0 && (
        <details>
          <summary>{rest.length} more</summary>
          <MoveList moves={rest} />
        </details>
      )}
    </>
  );
}

function MoveList({ moves }: { moves: Move[] }): VNode {
  return (
    <div class="list moves">
      {moves.map((move) => (
        <button key={move.input} title={move.about} onClick={() => enter(move.input, "")}>
          <b>
            {move.distance && <span class="distance">{move.distance}</span>}
            {move.name}
            {move.others > 0 && <span class="dim">{` or ${move.others} more…`}</span>}
          </b>
          <span class={move.odds ? "odds" : "hint"}>
            {move.isUnknown ? `(Odds not worked out.) ${move.about}` : move.odds || move.about}
          </span>
        </button>
      ))}
    </div>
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
    enter(stands.value ? `${text}!` : text, `${question.who ? `${question.who}: ` : ""}${question.text} → ${told}`);
  };
  const choices = question.expected === "yes or no" ? ["yes", "no"] : question.choices;
  const inputOf = (choice: string, i: number): string => (question.numbered ? `${i + 1}` : choice);
  const ticked = typed.value.split(/\s*,\s*/).filter(Boolean);
  const toggle = (item: string): void => {
    typed.value = (ticked.includes(item) ? ticked.filter((other) => other !== item) : [...ticked, item]).join(", ");
  };
  return (
    <form class="stack" onSubmit={onSubmit(() => answer(typed.value))}>
      <h2>{isRoll ? question.text : `${question.who || "GM"}: ${question.text}`}</h2>
      {question.secret && <p class="hint">This choice is secret, so the others should look away.</p>}
      <div class="row">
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
        <button class="primary" disabled={!typed.value.trim()}>
          Answer
        </button>
      </div>
      <button type="button" onClick={() => answer("")}>
        {isRoll || !question.default ? "Leave it to Cowl" : `Leave it to Cowl: ${question.default}`}
      </button>
      <label class="check">
        <input type="checkbox" onChange={(event) => (stands.value = event.currentTarget.checked)} />
        Do the same for the rest of the scene
      </label>
    </form>
  );
}
