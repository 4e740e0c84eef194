<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Ruling } from '../../server/store/rulings.js';
  import { api } from '../shared/api.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { titleOf, type TaskView } from '../shared/words.js';

  interface Props {
    task: TaskView;
    item: string;
    ruling: Ruling | null;
    /** What the button says. */
    verb: string;
    onchange: () => Promise<void>;
    /** Other things to do with the item. */
    children?: Snippet;
  }
  let { task, item, ruling, verb, onchange, children }: Props = $props();

  const action = new Action();
  let label = $state('');
  let reason = $state('');

  function send(method: 'PUT' | 'DELETE'): Promise<void> {
    return action.run(async () => {
      await api(method, `rulings/${item}`, method === 'PUT' ? { label, reason } : undefined);
      await onchange();
    });
  }
</script>

{#if ruling}
  <p class="notice good">
    <strong>{titleOf(task, ruling.label)}.</strong>
    {ruling.reason} <button class="link" onclick={() => send('DELETE')}>Withdraw</button>
  </p>
{:else}
  <form
    onsubmit={(event) => {
      event.preventDefault();
      void send('PUT');
    }}
  >
    <fieldset class="row">
      <legend>The right label</legend>
      {#each task.labels as { name, title } (name)}
        <label class="choice">
          <input type="radio" name="label" value={name} required bind:group={label} />
          {title}
        </label>
      {/each}
    </fieldset>
    <div class="row">
      <label class="field grow">Reason <input required maxlength="4000" bind:value={reason} /></label>
      <button class="primary" disabled={action.busy}>{verb}</button>
      {@render children?.()}
    </div>
  </form>
{/if}
<Problem error={action.error} />
