import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { pricesOf, take } from "../builder";
import { ask } from "../engine";
import { useQuery } from "../hooks";
import type { Draft } from "../protocol";
import { project } from "../workspace";
import { Fault, TextField, words } from "./controls";

export function Catalogue({ nouns, sheet }: { nouns: string[]; sheet: Draft }): VNode {
  const search = useSignal("");
  const picked = useSignal(
    [sheet.entries.at(-1)?.written.noun, "power"].findLast((noun) => nouns.includes(noun ?? "")) ?? nouns[0],
  );
  const noun = picked.value;
  // The builder changes only sheets, so the prices stand for as long as it is in view.
  const offers = useQuery(
    async (options) => (noun ? ask("catalogue", { ...project.peek(), noun }, options) : []),
    [noun],
  );
  const wanted = search.value.trim().toLowerCase();
  const isNamed = (name: string): number => Number(name.toLowerCase().includes(wanted));
  const found = (offers.isStale ? [] : (offers.value ?? []))
    .filter(({ name, about }) => `${name} ${about}`.toLowerCase().includes(wanted))
    .sort((a, b) => isNamed(b.name) - isNamed(a.name));
  return (
    <section class="card stack catalogue" aria-label="Catalogue">
      <h2>Catalogue</h2>
      <div class="row">
        {nouns.map((name) => (
          <button key={name} class="chip" aria-pressed={name === noun} onClick={() => (picked.value = name)}>
            {words(name)}
          </button>
        ))}
      </div>
      <TextField label="Search" text={search} hint="A name, or what it does" />
      <Fault text={offers.error} />
      <div class="list">
        {found.map((offer) => (
          <button key={offer.name} aria-label={`Add ${offer.name}`} onClick={() => take(sheet.written.path, offer)}>
            <span class="row">
              <b class="grow">+ {offer.name}</b>
              <span class="price" title="Its price at each level">
                {pricesOf(offer)}
              </span>
            </span>
            <span class="hint">{offer.about}</span>
          </button>
        ))}
        {found.length === 0 && (
          <p class="empty">{offers.isStale ? "Working out the prices…" : "Nothing of this kind fits."}</p>
        )}
      </div>
    </section>
  );
}
