<script lang="ts">
  import type { Marks } from '../../server/core/marks.js';
  import type { TaskView } from '../shared/words.js';

  interface Props {
    asked: NonNullable<TaskView['marks']>;
    /** The turns that have a reply. */
    turns: number[];
    earlier: Marks | null | undefined;
    onsave: (marks: Marks) => void;
  }
  let { asked, turns, earlier, onsave }: Props = $props();
  let isEmpty = $state(false);

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const marked = form.getAll('turns').map(Number);
    isEmpty = marked.length === 0;
    if (!isEmpty)
      onsave({ turns: marked, ...Object.fromEntries(asked.flags.map(({ name }) => [name, form.has(name)])) });
  }
</script>

<form onsubmit={submit}>
  <fieldset class="row">
    <legend>{asked.turns}</legend>
    {#each turns as turn, index (turn)}
      <label class="choice">
        <input
          type="checkbox"
          name="turns"
          value={turn}
          checked={earlier?.turns.includes(turn) ?? turns.length === 1}
          {@attach (box) => void (index === 0 && box.focus())}
        />
        Turn {turn}
      </label>
    {/each}
  </fieldset>
  <div class="row">
    {#each asked.flags as { name, title } (name)}
      <label class="choice">
        <input type="checkbox" {name} checked={earlier?.[name] === true} />
        {title}
      </label>
    {/each}
    <button class="primary">Save <kbd>Enter</kbd></button>
  </div>
  {#if isEmpty}<p class="notice caution" role="alert">Mark at least one turn.</p>{/if}
</form>
