<script lang="ts">
  import type { ExampleDraft, TaskDraft } from './task-draft.js';

  interface Props {
    example: ExampleDraft;
    number: number;
    /** None where the answer is a number. */
    labels: TaskDraft['labels'];
    onremove: () => void;
  }

  let { example = $bindable(), number, labels, onremove }: Props = $props();
  const SPEAKERS = { system: 'The system prompt', user: 'The user says', assistant: 'The model replies' };
</script>

<fieldset class="card">
  <legend class="unseen">Example {number}</legend>
  {#each example.messages as message, index (index)}
    <label class="field">
      {SPEAKERS[message.role]} <textarea rows="2" required bind:value={message.content}></textarea>
    </label>
  {/each}
  {#if example.replies}
    {#each ['A', 'B'] as side, index (side)}
      <label class="field">
        Reply {side} <textarea rows="2" required bind:value={example.replies[index]}></textarea>
      </label>
    {/each}
  {/if}
  <label class="field">
    The right answer
    {#if labels.length > 0}
      <select required bind:value={example.label}>
        {#each labels as { name }, index (index)}<option>{name}</option>{/each}
      </select>
    {:else}
      <input required inputmode="decimal" bind:value={example.label} />
    {/if}
  </label>
  <label class="field">Why <input required bind:value={example.reason} /></label>
  <button type="button" class="link" onclick={onremove}>Remove example {number}</button>
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 0.4rem;
    padding: 0.7rem;
    border: 1px solid var(--line);
    margin-bottom: 0.6rem;
  }
</style>
