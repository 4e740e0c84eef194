<!-- Everything that a person entered and the server doesn't have, with what they can do about it. -->
<script lang="ts">
  import { count, type TaskView } from '../shared/words.js';
  import { describeAnswer, isSameAnswer } from './given-answer.js';
  import type { Queue } from './queue.svelte.js';

  let { task, queue }: { task: TaskView; queue: Queue } = $props();

  const { answers } = $derived(queue);
  const { outbox } = $derived(answers);
</script>

{#snippet folded(note: string | undefined)}
  {#if note}<details>
      <summary>Your note</summary>
      <p>{note}</p>
    </details>{/if}
{/snippet}

{#if outbox.trouble && outbox.unsent.length > 0}
  <p class="notice caution" role="alert">
    <strong>{count(outbox.unsent.length, 'answer is', 'answers are')} not saved yet.</strong>
    {outbox.trouble} This browser keeps your answers and sends them as soon as it can.
  </p>
{/if}

{#each outbox.entries.filter(({ refusal }) => refusal) as entry (entry.id)}
  {const known = $derived(answers.given.get(entry.item))}
  {const saved = $derived(entry.stale && known && !isSameAnswer(known, entry) ? known : undefined)}
  <div class={['notice', saved ? 'caution' : 'bad']} role="alert">
    <p>
      {#if saved}
        <strong>You had already answered that item somewhere else.</strong>
        “{describeAnswer(task, saved)}” is saved. Here you chose “{describeAnswer(task, entry)}”.
      {:else}
        <strong>An answer was refused and is not saved.</strong>
        {entry.refusal}
      {/if}
    </p>
    {@render folded(entry.note)}
    <button onclick={() => outbox.remove(entry.id)}>{saved ? 'Keep the saved answer' : 'Dismiss'}</button>
    <!-- A skip never takes the place of a label. -->
    {#if saved && (entry.label !== null || saved.label === null)}
      <button onclick={() => answers.insist(entry)}>Replace it with this one</button>
    {/if}
  </div>
{/each}

{#each queue.strayDrafts as [item, { note }] (item)}
  <div class="notice caution">
    <p>What you entered on another item is not saved.</p>
    {@render folded(note)}
    {#if answers.given.has(item) && queue.current?.phase !== 'calibration' && !queue.progress?.ended}
      <button onclick={() => queue.revisit(item)}>Go to that item</button>
    {/if}
    <button onclick={() => answers.drafts.discard(item)}>Discard it</button>
  </div>
{/each}

<style>
  details {
    margin-bottom: 0.6rem;
    white-space: pre-line;
  }
</style>
