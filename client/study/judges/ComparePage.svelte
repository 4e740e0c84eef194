<script lang="ts">
  import type { Document } from '../../../server/report/document.js';
  import { plain } from '../../../server/report/numbers.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import { taskRules, type TaskView } from '../../shared/words.js';
  import DocumentView from '../report/DocumentView.svelte';
  import Comparison from './Comparison.svelte';
  import PanelForm from './PanelForm.svelte';

  let { task, judges, hasHeldOut }: { task: TaskView; judges: string[]; hasHeldOut: boolean } = $props();

  // Merely opening the page must not spend the held-out half.
  const tuning = $derived(hasHeldOut && route.values.on !== 'unseen');
  const overview = new Resource(() =>
    api<{ judges: string[]; document: Document }>('GET', forQuestion('judges', task, { tuning })),
  );
  const first = $derived(route.values.first ?? judges[0]);
  const second = $derived(
    route.values.second ??
      [...judges, route.values.judge].findLast((name) => name !== first && judges.includes(name ?? '')) ??
      first,
  );
  const margin = $derived(Number(route.values.margin ?? 0.05));

  /** In the units in which the comparison gives it. */
  function marginTitle(share: number): string {
    const { takesScores, bounds } = taskRules(task);
    return takesScores ? `${plain(share * (bounds[1] - bounds[0]))} points` : plain(share);
  }
</script>

{#if hasHeldOut}
  <div class="row">
    <label class="field">
      Items
      <select bind:value={() => tuning, (isTuning) => route.keep({ on: isTuning ? undefined : 'unseen' })}>
        <option value={true}>The tuning items</option>
        <option value={false}>Unseen items, for a final prompt</option>
      </select>
    </label>
  </div>
{/if}
<Loading resource={overview} waiting="Working out the figures…">
  {#snippet children({ judges: names, document })}
    {#if judges.length < 2}
      <p class="card">
        Comparing takes a second judge. <a href={route.to('errors')}>Write a version of this one</a>, or
        <a href={route.to('logs')}>add logs that have another's verdicts</a>.
      </p>
    {:else}
      {const costs = $derived(document.sections.filter(({ id }) => id === 'costs'))}
      {const choices = $derived([...new Set([...judges, ...names])])}
      <DocumentView document={{ ...document, sections: costs }} />
      <h2>Can one replace another?</h2>
      <div class="row">
        <label class="field">
          The judge in use <select bind:value={() => first, (name) => route.keep({ first: name })}>
            {#each choices as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
        <label class="field">
          The new judge <select bind:value={() => second, (name) => route.keep({ second: name })}>
            {#each choices as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
        <label class="field">
          Acceptable loss
          <select bind:value={() => margin, (share) => route.keep({ margin: `${share}` })}>
            {#each [0.02, 0.05, 0.1, 0.15] as value (value)}<option {value}>
                {marginTitle(value)}
              </option>{/each}
          </select>
        </label>
      </div>
      {#key `${first} ${second} ${margin} ${tuning}`}<Comparison
          {task}
          {first}
          {second}
          {margin}
          {tuning}
        />{/key}
    {/if}

    <DocumentView
      document={{ ...document, sections: document.sections.filter(({ id }) => id !== 'costs') }}
    />
    {#if judges.length > 2}<PanelForm {task} {judges} />{/if}
  {/snippet}
</Loading>
