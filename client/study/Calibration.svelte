<script lang="ts">
  import type { calibrationItems } from '../../server/study/calibration/results.js';
  import type { StudyProgress } from '../../server/study/progress.js';
  import { api } from '../shared/api.js';
  import Loading from '../shared/Loading.svelte';
  import { findQuestion } from '../shared/task-questions.js';
  import { Resource } from '../shared/resource.svelte.js';
  import { route } from '../shared/page-route.js';
  import type { TaskView } from '../shared/words.js';
  import DataTable from './DataTable.svelte';
  import Discussion from './Discussion.svelte';
  import LookWarning from './LookWarning.svelte';
  import Paged from './Paged.svelte';
  import QuestionChoice from './QuestionChoice.svelte';
  import References, { lacksReference } from './References.svelte';
  import RoundForm from './RoundForm.svelte';

  let {
    task,
    progress,
    onchange,
  }: { task: TaskView; progress: StudyProgress; onchange: () => Promise<void> } = $props();

  const OUTCOMES = {
    open: 'Under way',
    passed: 'Passed',
    failed: 'Below the pass mark',
    waived: 'Let through',
  };
  const items = new Resource(() => api<ReturnType<typeof calibrationItems>>('GET', 'calibration/items'));
  let discussing = $state(false);

  const attempts = $derived(
    progress.team.flatMap(({ name, attempts }) =>
      attempts.map(({ round, correct, scored, outcome }) => ({
        cells: [
          name,
          `${round}`,
          scored > 0 ? `${correct} of ${scored}` : '–',
          outcome === 'passed' && scored === 0 ? 'Done, not scored' : OUTCOMES[outcome],
        ],
      })),
    ),
  );
  const unreferenced = $derived(
    (items.value ?? []).filter((entry) => entry.waits && lacksReference(entry)).length,
  );

  const reload = async (): Promise<void> => void (await Promise.all([items.load(), onchange()]));
</script>

<section class="card">
  <h2>Attempts</h2>
  {#if attempts.length > 0}
    <DataTable
      title="Attempts"
      columns={['Annotator', 'Round', 'Right', 'Outcome']}
      rows={attempts}
      notes={[
        `The pass mark is ${Math.round(100 * task.passMark)}%. To let someone through, choose Manage on the Team page.`,
      ]}
    />
    <button aria-expanded={discussing} onclick={() => (discussing = !discussing)}>
      {discussing ? 'Close the discussion' : 'Open the discussion'}
    </button>
  {:else if progress.sample?.calibrating}
    <p>
      Nobody has started. Each annotator answers the worked examples before their first main item; <a
        href="#/team"
      >
        add a colleague
      </a> to begin.
    </p>
  {:else}
    <p>Calibration is off. Starting a round below turns it on.</p>
  {/if}
</section>

<section class="card">
  <h2>Calibrate on real items</h2>
  <p>
    These come from your logs, outside the sample, and enter no figure. You give each a reference answer, and
    then everyone takes the round before their next main item.
  </p>
  <RoundForm {unreferenced} onchange={reload} />
</section>

{#if discussing}
  <LookWarning {progress} shows="other people's calibration answers">
    {const question = $derived(findQuestion(task, route.values.question))}
    {#if task.also}<div class="row"><QuestionChoice {task} /></div>{/if}
    {#key question.name}<Discussion task={question} />{/key}
  </LookWarning>
{:else}
  <Loading resource={items}>
    {#snippet children(all)}
      {#if all.length > 0}
        <h2>Reference answers</h2>
        <p class="muted">An item with no reference isn't scored, and is left for discussion.</p>
        <Paged entries={all.toReversed()} toKey={({ item }) => item} isOpen={lacksReference}>
          {#snippet children(entry)}
            <p><span class="tag">{entry.waits ? 'next round' : `round ${entry.round}`}</span></p>
            <References {task} {entry} onchange={reload} />
          {/snippet}
        </Paged>
      {/if}
    {/snippet}
  </Loading>
{/if}
