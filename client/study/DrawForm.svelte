<script lang="ts" module>
  import type { DrawResult } from '../../server/study/sampling/draw.js';

  export type Grid = Omit<DrawResult, 'items' | 'notes' | 'added'> & { size: number; notes?: string[] };
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../shared/api.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { count } from '../shared/words.js';
  import DataTable from './DataTable.svelte';

  interface Props {
    sample: Grid | null;
    unit: 'turn' | 'conversation';
    judges: string[];
    ondrawn: () => Promise<void>;
  }
  let { sample, unit, judges, ondrawn }: Props = $props();

  const action = new Action();
  const form = $state(
    untrack(() => ({
      size: sample?.size ?? 96,
      raters: sample?.raters ?? 3,
      by: unit === 'turn' ? 'model, turn, category' : 'model, category',
      seed: '1',
      judge: judges.at(0),
      holdout: false,
      field: '',
      values: '',
    })),
  );
  let outcome = $state.raw<Grid & { preview: boolean }>();
  const shown = $derived(outcome ?? sample);
  const listIn = (text: string): string[] =>
    text
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const preview = event.submitter?.getAttribute('value') !== 'draw';
    const { size, raters, by, seed, judge, field, values } = form;
    const where = field.trim() ? { [field.trim()]: listIn(values) } : undefined;
    void action.run(async () => {
      const grid = await api<Grid>('POST', 'sample', {
        preview,
        size,
        raters,
        where,
        holdout: form.holdout ? 0.5 : undefined,
        ...(!sample && { by: listIn(by), seed, judge }),
      });
      if (!preview) await ondrawn();
      outcome = { ...grid, preview };
    });
  }
</script>

<form onsubmit={submit}>
  <div class="row">
    <label class="field">
      Items <input type="number" min={sample?.size ?? 1} required bind:value={form.size} />
    </label>
    <label class="field">
      Labels for each <input type="number" min="1" max="100" required bind:value={form.raters} />
    </label>
    {#if !sample}
      <label class="field">Balance by <input bind:value={form.by} /></label>
      <label class="field">Seed <input class="short" required bind:value={form.seed} /></label>
      {#if judges.length > 1}
        <label class="field">
          Judge <select bind:value={form.judge}>
            {#each judges as judge (judge)}<option>{judge}</option>{/each}
          </select>
        </label>
      {/if}
    {:else}
      <label class="field">
        New items only where <input placeholder="category" bind:value={form.field} />
      </label>
      <label class="field">
        is one of <input placeholder="A, B" required={form.field.trim() !== ''} bind:value={form.values} />
      </label>
    {/if}
  </div>
  <p>
    <label class="choice">
      <input type="checkbox" bind:checked={form.holdout} /> Hold out half, to score reworded judges on
    </label>
  </p>
  <div class="row">
    <button disabled={action.busy}>Preview</button>
    <button class="primary" value="draw" disabled={action.busy}>{sample ? 'Grow' : 'Draw'}</button>
    <span class="muted">A sample can grow later. It never loses an item or a label.</span>
  </div>
</form>
<Problem error={action.error} />

<div aria-live="polite">
  {#if outcome}
    <div class={['notice', !outcome.preview && 'good']}>
      <p>
        {#if outcome.preview}Preview of {count(outcome.size, 'item')}. Nothing is stored yet.
        {:else}The sample has {count(outcome.size, 'item')}. Next, <a href="#/overview">add colleagues</a> or
          <a href="#/label">label</a>.{/if}
      </p>
      {#each outcome.notes ?? [] as note (note)}<p>{note}</p>{/each}
    </div>
  {/if}
</div>
{#if shown}
  <DataTable
    title="Drawn of available"
    columns={shown.grid.columns}
    rows={shown.grid.rows.map((cells) => ({ cells }))}
    notes={[`Columns are the verdicts of ${shown.judge ?? 'no judge'}. Seed ${shown.seed}.`]}
  />
{/if}

<style>
  [type='number'],
  .short {
    width: 7rem;
  }
</style>
