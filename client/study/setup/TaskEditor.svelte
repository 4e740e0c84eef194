<script lang="ts">
  import { untrack } from 'svelte';
  import type { ScaleSpec } from '../../../server/core/scales/rules.js';
  import { SCALES } from '../../../server/core/scales/scales.js';
  import type { Task } from '../../../server/core/task.js';
  import { Drafts } from '../../shared/drafts.svelte.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import ExampleFields from './ExampleFields.svelte';
  import { type TaskDraft, draftOf, newDraft, onScale, taskKeys, newExample } from './task-draft.js';
  import TaskPreview from './TaskPreview.svelte';

  interface Props {
    /** Left out, the question is new. */
    edited?: Task;
    scales: { name: string; scale: ScaleSpec }[];
    onsave: (keys: Record<string, unknown>) => Promise<void>;
    oncancel: () => void;
  }

  let { edited, scales, onsave, oncancel }: Props = $props();

  const drafts = new Drafts<TaskDraft>('task', 'owner');
  const id = untrack(() => edited?.name ?? '');
  const draft = $state(
    untrack(() =>
      structuredClone(drafts.get(id) ?? (edited ? draftOf(edited) : newDraft(scales.at(0)?.scale))),
    ),
  );
  const saving = new Action();
  const { declares, isOfPairs } = $derived(SCALES[draft.scale]);

  $effect(() => {
    const typed = $state.snapshot(draft);
    untrack(() => drafts.set(id, typed));
  });

  function useScale(spec: ScaleSpec): void {
    // An example of one reply can't become one of two.
    if (SCALES[spec.scale].isOfPairs !== isOfPairs) draft.examples = [];
    Object.assign(draft, onScale(spec));
  }

  function removeLabel(index: number): void {
    draft.labels.splice(index, 1);
    draft.positive = draft.positive.filter((at) => at !== index).map((at) => (at > index ? at - 1 : at));
  }

  function save(event: SubmitEvent): void {
    event.preventDefault();
    void saving.run(async () => {
      await onsave(taskKeys($state.snapshot(draft), edited));
      drafts.discard(id);
    });
  }

  function cancel(): void {
    drafts.discard(id);
    oncancel();
  }
</script>

<div class="panes">
  <form onsubmit={save}>
    <label class="field">
      A short title <input required maxlength="80" placeholder="Correct answer" bind:value={draft.title} />
    </label>
    <label class="field">
      The question, as people will read it
      <input
        required
        placeholder="Does the reply answer the question correctly?"
        bind:value={draft.question}
      />
    </label>
    <label class="field">
      The answer is
      <select bind:value={() => draft.scale, (scale) => useScale(SCALES[scale].usual)}>
        {#each Object.entries(SCALES) as [scale, { title }] (scale)}<option value={scale}>
            {title}
          </option>{/each}
      </select>
    </label>
    {#if scales.length > 0 && !edited}
      <p class="muted">
        Take the answers from:
        {#each scales.slice(0, 6) as { name, scale } (name)}
          <button type="button" class="link" onclick={() => useScale(scale)}>{name}</button>
        {/each}
      </p>
    {/if}
    {#if declares.includes('range')}
      <div class="row">
        <label class="field">
          From <input type="number" step="any" required bind:value={draft.range[0]} />
        </label>
        <label class="field">
          To <input type="number" step="any" required bind:value={draft.range[1]} />
        </label>
      </div>
    {:else if declares.includes('labels') || declares.includes('levels')}
      <fieldset>
        <legend>{declares.includes('levels') ? 'The levels, lowest first' : 'The labels'}</legend>
        {#each draft.labels as label, index (label)}
          <div class="answer">
            <input aria-label="Answer {index + 1}" required maxlength="60" bind:value={label.name} />
            <input
              aria-label="When to choose answer {index + 1}"
              placeholder="When to choose it"
              bind:value={label.description}
            />
            <button
              type="button"
              class="quiet"
              aria-label="Remove answer {index + 1}"
              onclick={() => removeLabel(index)}
            >
              ✕
            </button>
          </div>
        {/each}
        <button type="button" onclick={() => draft.labels.push({ name: '' })}>Add an answer</button>
      </fieldset>
      {#if declares.includes('positive')}
        <label class="field">
          The label whose rate you want to know
          <select
            required
            bind:value={() => draft.positive.at(0), (index) => (draft.positive = [index ?? 0])}
          >
            {#each draft.labels as { name }, index (index)}<option value={index}>{name}</option>{/each}
          </select>
        </label>
      {/if}
    {/if}
    {#if !isOfPairs}
      <label class="field">
        One answer is given for
        <select bind:value={draft.unit}>
          <option value="turn">Each reply</option>
          <option value="conversation">Each whole conversation</option>
        </select>
      </label>
    {/if}
    <label class="field">
      Guidelines: the rule, then the hard cases (optional, in Markdown)
      <textarea rows="5" maxlength="30000" bind:value={draft.guidelines}></textarea>
    </label>
    <fieldset>
      <legend>Worked examples (optional)</legend>
      <p class="muted">People answer these first, and see your reason after each.</p>
      {#each draft.examples as example, index (example)}
        <ExampleFields
          bind:example={draft.examples[index]}
          number={index + 1}
          labels={draft.labels}
          onremove={() => draft.examples.splice(index, 1)}
        />
      {/each}
      <button type="button" onclick={() => draft.examples.push(newExample(draft))}>Add an example</button>
    </fieldset>
    <Problem error={saving.error} />
    <div class="row">
      <button class="primary" disabled={saving.busy}>
        {edited ? 'Save the question' : 'Use this question'}
      </button>
      <button type="button" onclick={cancel}>Cancel</button>
    </div>
  </form>
  <TaskPreview {draft} />
</div>

<style>
  .panes {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
    gap: 1rem 1.5rem;
    align-items: start;
  }
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.7rem;
  }
  form p,
  form .row {
    margin-bottom: 0.3rem;
  }
  .link {
    margin-right: 0.6rem;
  }
  .answer {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) auto;
    gap: 0.4rem;
    margin-block: 0.4rem;
  }
</style>
