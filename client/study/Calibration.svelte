<script lang="ts">
  import type { calibrationItems } from '../../server/study/calibration/results.js';
  import type { StudyProgress } from '../../server/study/progress.js';
  import { api } from '../shared/api.js';
  import Conversation from '../shared/Conversation.svelte';
  import Loading from '../shared/Loading.svelte';
  import Problem from '../shared/Problem.svelte';
  import { Action, Resource } from '../shared/resource.svelte.js';
  import type { TaskView } from '../shared/words.js';
  import DataTable from './DataTable.svelte';
  import Discussion from './Discussion.svelte';
  import LookWarning from './LookWarning.svelte';
  import Paged from './Paged.svelte';
  import RulingForm from './RulingForm.svelte';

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
  const action = new Action();
  let wanted = $state(6);
  let notes = $state.raw<string[]>([]);
  let discussing = $state(false);

  const attempts = $derived(
    progress.team.flatMap(({ name, attempts }) =>
      attempts.map(({ round, correct, scored, outcome }) => ({
        cells: [name, `${round}`, `${correct} of ${scored}`, OUTCOMES[outcome]],
      })),
    ),
  );

  function startRound(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => {
      ({ notes } = await api<{ notes: string[] }>('POST', 'calibration/rounds', { items: wanted }));
      await Promise.all([items.load(), onchange()]);
    });
  }
</script>

<section class="card">
  <h2>Attempts</h2>
  {#if attempts.length > 0}
    <DataTable
      title="Attempts"
      columns={['Annotator', 'Round', 'Right', 'Outcome']}
      rows={attempts}
      notes={[
        `The pass mark is ${Math.round(100 * task.passMark)}%. To let someone through, choose Manage on the Overview page.`,
      ]}
    />
  {:else if progress.sample?.calibrating}
    <p>
      Nobody has started. Each annotator answers the worked examples before their first main item; <a
        href="#/overview"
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
    These come from your logs, outside the sample, and enter no figure. If someone has begun the current
    round, a new one starts, and everyone takes it before their next main item.
  </p>
  <form class="row" onsubmit={startRound}>
    <label class="field">
      Real items <input type="number" min="0" max="200" required bind:value={wanted} />
    </label>
    <button disabled={action.busy}>{attempts.length > 0 ? 'Start another round' : 'Add to the round'}</button>
    {#if attempts.length > 0}
      <button type="button" aria-pressed={discussing} onclick={() => (discussing = !discussing)}>
        {discussing ? 'Close the discussion' : 'Open the discussion'}
      </button>
    {/if}
  </form>
  <Problem error={action.error} />
  <div aria-live="polite">
    {#each notes as note (note)}<p class="notice good">{note}</p>{/each}
  </div>
</section>

{#if discussing}
  <LookWarning {progress} shows="other people's calibration answers"><Discussion {task} /></LookWarning>
{:else}
  <Loading resource={items}>
    {#snippet children(all)}
      {#if all.length > 0}
        <h2>Reference answers</h2>
        <p class="muted">An item with no reference isn't scored, and is left for discussion.</p>
        <Paged entries={all.toReversed()} keyOf={({ item }) => item}>
          {#snippet children({ item, round, text, reference })}
            <p><span class="tag">round {round}</span></p>
            <Conversation {task} {text} />
            <RulingForm {task} {item} ruling={reference} verb="Set the reference" onchange={items.load} />
          {/snippet}
        </Paged>
      {/if}
    {/snippet}
  </Loading>
{/if}
