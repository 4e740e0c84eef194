<script lang="ts">
  import { untrack } from 'svelte';
  import type { RunRates } from '../../../server/evaluations/rates/types.js';
  import type { Document } from '../../../server/report/document.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/route.js';
  import type { TaskView } from '../../shared/words.js';
  import DocumentView from './DocumentView.svelte';

  let { task, judges }: { task: TaskView; judges: string[] } = $props();

  let judge = $state(untrack(() => judges.find((name) => name === route.values.judge) ?? judges.at(0) ?? ''));
  let by = $state(route.values.by ?? '');
  const rates = new Resource(() =>
    api<RunRates & { document: Document; fields: string[] }>(
      'GET',
      forQuestion(`rates?${new URLSearchParams({ ...(judge && { judge }), ...(by && { by }) })}`, task),
    ),
  );
  const chosen = $derived(by ? by.split(',') : (rates.value?.by ?? []));

  function show(): void {
    route.keep({ judge, by });
    void rates.load();
  }

  function groupBy(field: string, isOn: boolean): void {
    by = [...chosen.filter((other) => other !== field), ...(isOn ? [field] : [])].join();
    show();
  }
</script>

<div class="row">
  {#if judges.length > 1}
    <label class="field">
      Judge <select bind:value={judge} onchange={show}>
        {#each judges as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  {/if}
  <fieldset class="row">
    <legend>Group by</legend>
    {#each rates.value?.fields ?? [] as field (field)}
      <label class="choice">
        <input
          type="checkbox"
          disabled={chosen.join() === field}
          bind:checked={() => chosen.includes(field), (isOn) => groupBy(field, isOn)}
        />
        {field}
      </label>
    {/each}
  </fieldset>
</div>
<Loading resource={rates} waiting="Working out the rates…">
  {#snippet children({ document })}<DocumentView {document} />{/snippet}
</Loading>

<style>
  fieldset {
    border: 0;
    padding: 0;
    margin: 0;
  }
</style>
