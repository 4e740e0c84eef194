<!-- Whatever lists items beside their verdicts goes inside this. It asks first if unseen items would be spent. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { api } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { type TaskView, count } from '../../shared/words.js';
  import { studyInView } from './study-context.js';

  let { task, children }: { task: TaskView; children: Snippet } = $props();
  const study = studyInView();
  const holding = new Action();
  const { unseen, tuning } = untrack(() => study.progress.looks[task.name]);
  const canHoldOut = !study.progress.sample?.holdout && unseen > 1;
  let accepted = $state(unseen === 0);

  async function holdOutHalf(): Promise<void> {
    await api('POST', 'sample', { holdout: 0.5 });
    await study.reload();
    accepted = true;
  }
</script>

{#if accepted}
  {@render children()}
{:else}
  <div class="notice caution">
    <h2>Before you read the errors</h2>
    <p>
      Once you have seen them, a judge that you reword can't be scored fairly on {tuning > 0
        ? 'the newest'
        : 'these'}
      {count(unseen, 'labelled item')}: it will need unseen ones.
      {#if canHoldOut}Hold half of them out now, or label more later.{/if}
    </p>
    <div class="row">
      {#if canHoldOut}
        <button class="primary" disabled={holding.busy} onclick={() => holding.run(holdOutHalf)}>
          Hold out half, and read the rest
        </button>
      {/if}
      <button onclick={() => (accepted = true)}>Read them all</button>
    </div>
    <Problem error={holding.error} />
  </div>
{/if}
