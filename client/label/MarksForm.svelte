<script lang="ts">
  import type { Marks } from '../../server/core/marks.js';
  import type { TaskView } from '../shared/words.js';
  import { handleKey } from './keys.js';

  interface Props {
    /** The title of the label that the marks go with. */
    title: string;
    asked: NonNullable<TaskView['marks']>;
    /** The turns that have a reply. */
    turns: number[];
    marks: Marks | undefined;
    onchange: (marks: Marks) => void;
    onsave: (marks: Marks) => void;
    onclose: () => void;
  }
  let { title, asked, turns, marks, onchange, onsave, onclose }: Props = $props();

  /** Those that the page leaves free, for the turns from the tenth. */
  const LATER_KEYS = '0qwrtyuipadhzxv';
  const keyFor = (turn: number): string | undefined => (turn < 10 ? String(turn) : LATER_KEYS[turn - 10]);

  let triedEmpty = $state(false);
  const shown: Marks = $derived(
    marks ?? {
      turns: turns.length === 1 ? turns : [],
      ...Object.fromEntries(asked.flags.map(({ name }) => [name, false])),
    },
  );

  function toggle(turn: number): void {
    triedEmpty = false;
    onchange({ ...shown, turns: turns.filter((other) => shown.turns.includes(other) !== (other === turn)) });
  }

  function save(event?: SubmitEvent): void {
    event?.preventDefault();
    triedEmpty = shown.turns.length === 0;
    if (!triedEmpty) onsave(shown);
  }

  const bindings = $derived({
    ...Object.fromEntries(turns.map((turn) => [keyFor(turn), () => toggle(turn)])),
    enter: () => save(),
    escape: onclose,
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, bindings)} />

<form onsubmit={save}>
  <!-- With the focus on a box, Space would tick it and not scroll. -->
  <fieldset class="row" tabindex="-1" {@attach (group) => group.focus({ preventScroll: true })}>
    <legend>{title}. {asked.turns}</legend>
    {#each turns as turn (turn)}
      <label class="choice">
        <input
          type="checkbox"
          aria-keyshortcuts={keyFor(turn)}
          bind:checked={() => shown.turns.includes(turn), () => toggle(turn)}
        />
        Turn {turn}
        {#if keyFor(turn)}<kbd aria-hidden="true">{keyFor(turn)?.toUpperCase()}</kbd>{/if}
      </label>
    {/each}
  </fieldset>
  {#if triedEmpty}<p class="notice caution" role="alert">Mark at least one turn.</p>{/if}
  <div class="row">
    {#each asked.flags as { name, title } (name)}
      <label class="choice">
        <input
          type="checkbox"
          bind:checked={() => shown[name] === true, (ticked) => onchange({ ...shown, [name]: ticked })}
        />
        {title}
      </label>
    {/each}
    <span>
      <button class="primary">Save <kbd>Enter</kbd></button>
      <button type="button" onclick={onclose}>Another label <kbd>Esc</kbd></button>
    </span>
  </div>
</form>

<style>
  .row {
    align-items: center;
    gap: 0.2rem 1rem;
    margin-bottom: 0.3rem;
  }
  span {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem;
    margin-left: auto;
  }
</style>
