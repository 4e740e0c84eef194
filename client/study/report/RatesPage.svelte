<script lang="ts">
  import type { RunRates } from '../../../server/evaluations/rates/rate-types.js';
  import type { Document } from '../../../server/report/document.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Resource } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/page-route.js';
  import type { TaskView } from '../../shared/words.js';
  import DocumentView from './DocumentView.svelte';

  let { task, judge }: { task: TaskView; judge: string } = $props();
  let by = $state(route.values.by);
  const rates = new Resource(() =>
    api<RunRates & { document: Document; fields: string[] }>(
      'GET',
      forQuestion('rates', task, { judge, by }),
    ),
  );
  const chosen = $derived(by ? by.split(',') : (rates.value?.by ?? []));

  function groupBy(field: string, isOn: boolean): void {
    by = [...chosen.filter((other) => other !== field), ...(isOn ? [field] : [])].join();
    route.keep({ by });
    void rates.load();
  }
</script>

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
