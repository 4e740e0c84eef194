<!-- The pages that show verdicts, under the choice of question, judge and part of the run. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import { findQuestion } from '../../shared/task-questions.js';
  import { route } from '../../shared/page-route.js';
  import type { TaskView } from '../../shared/words.js';
  import ComparePage from '../judges/ComparePage.svelte';
  import ErrorsPage from '../judges/ErrorsPage.svelte';
  import VersionForm from '../judges/VersionForm.svelte';
  import VersionsPage from '../judges/VersionsPage.svelte';
  import QuestionChoice from '../QuestionChoice.svelte';
  import { work } from '../work.svelte.js';
  import FirstLook from './FirstLook.svelte';
  import ItemList from './ItemList.svelte';
  import PartChoice from './PartChoice.svelte';
  import RatesPage from './RatesPage.svelte';
  import ReportPage from './ReportPage.svelte';
  import { provideStudy } from './study-context.js';

  interface Props {
    task: TaskView;
    progress: StudyProgress;
    onchange: () => Promise<void>;
  }

  let { task, progress, onchange }: Props = $props();
  const page = untrack(() => route.page);
  const question = $derived(findQuestion(task, route.values.question));
  const judges = $derived(question === task ? progress.judges : (progress.alsoJudges[question.name] ?? []));
  const judge = $derived(judges.find((name) => name === route.values.judge));
  const where = $derived(route.values.where);
  provideStudy({
    get progress() {
      return progress;
    },
    reload: () => onchange(),
  });
</script>

<div class="row">
  <QuestionChoice {task} />
  {#if judges.length > 1 && page !== 'compare' && page !== 'versions'}
    <label class="field">
      Judge
      <select bind:value={() => judge ?? judges[0], (name) => route.keep({ judge: name })}>
        {#each judges as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  {/if}
  {#if page === 'report' || page === 'errors'}<PartChoice />{/if}
</div>

{#key `${question.name} ${judge} ${where} ${route.values.on} ${page === 'errors' ? '' : work.ended}`}
  {#if page === 'report'}
    <ReportPage task={question} {judge} {where} />
  {:else if judges.length === 0}
    <section class="card">
      <h2>Run a first judge</h2>
      <p>
        No judge has verdicts here yet. Run one, or <a href={route.to('logs')}>add logs that have some</a>.
      </p>
      <VersionForm task={question} />
    </section>
  {:else if page === 'errors'}
    <FirstLook task={question}><ErrorsPage task={question} judge={judge ?? judges[0]} {where} /></FirstLook>
  {:else if page === 'versions'}
    <VersionsPage task={question} />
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
