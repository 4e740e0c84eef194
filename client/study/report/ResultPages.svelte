<!-- The pages that show verdicts, under the choice of question, judge and part of the run. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import { findQuestion } from '../../shared/questions.js';
  import { route } from '../../shared/route.js';
  import type { TaskView } from '../../shared/words.js';
  import QuestionChoice from '../QuestionChoice.svelte';
  import ComparePage from './ComparePage.svelte';
  import ItemList from './ItemList.svelte';
  import PartChoice from './PartChoice.svelte';
  import RatesPage from './RatesPage.svelte';
  import ReportPage from './ReportPage.svelte';

  interface Props {
    task: TaskView;
    progress: StudyProgress;
  }

  let { task, progress }: Props = $props();
  const page = untrack(() => route.page);
  const question = $derived(findQuestion(task, route.values.question));
  const judges = $derived(question === task ? progress.judges : (progress.alsoJudges[question.name] ?? []));
  const judge = $derived(judges.find((name) => name === route.values.judge));
  const where = $derived(route.values.where);
</script>

<div class="row">
  <QuestionChoice {task} />
  {#if judges.length > 1 && page !== 'compare'}
    <label class="field">
      Judge
      <select bind:value={() => judge ?? judges[0], (name) => route.keep({ judge: name })}>
        {#each judges as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  {/if}
  {#if page === 'report'}<PartChoice />{/if}
</div>

{#key `${question.name} ${judge} ${where} ${route.values.on}`}
  {#if page === 'report'}
    <ReportPage task={question} {judge} {where} />
  {:else if judges.length === 0}
    <p class="card">
      No judge has verdicts here yet. <a href={route.to('logs')}>Add logs that have some</a>.
    </p>
  {:else if page === 'rates'}
    <RatesPage task={question} judge={judge ?? judges[0]} />
  {:else}
    <ComparePage task={question} {judges} hasHeldOut={Boolean(progress.sample?.holdout)} />
  {/if}
{/key}

{#if route.values.items}
  {#key route.values.items}<ItemList task={question} query={route.values.items} />{/key}
{/if}

<style>
  .row:not(:has(:global(label))) {
    display: none;
  }
  .row :global(.field) {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }
</style>
