<script lang="ts">
  import { onMount } from 'svelte';
  import type { Briefing } from '../../server/study/briefing.js';
  import type { StudyProgress } from '../../server/study/progress.js';
  import { api } from '../shared/api.js';
  import Loading from '../shared/Loading.svelte';
  import { PAGES } from '../shared/pages.js';
  import { Resource } from '../shared/resource.svelte.js';
  import { route } from '../shared/route.js';
  import type { TaskView } from '../shared/words.js';
  import Adjudication from './Adjudication.svelte';
  import Calibration from './Calibration.svelte';
  import CrowdPage from './crowd/CrowdPage.svelte';
  import GuidelinesEditor from './GuidelinesEditor.svelte';
  import LookWarning from './LookWarning.svelte';
  import Overview from './Overview.svelte';
  import QuestionChoice from './QuestionChoice.svelte';
  import ComparePage from './report/ComparePage.svelte';
  import RatesPage from './report/RatesPage.svelte';
  import ReportPage from './report/ReportPage.svelte';
  import SamplePage from './SamplePage.svelte';

  let { briefing, refresh }: { briefing: Briefing; refresh: () => Promise<void> } = $props();

  const POLL_MS = 5000;
  /** The pages that show what annotators are doing. */
  const LIVE = ['overview', 'calibration'];
  const study = new Resource(() => api<StudyProgress>('GET', 'progress'));
  const page = $derived(route.page);
  const onchange = async (): Promise<void> => void (await Promise.all([study.load(), refresh()]));

  const judgesFor = ({ name }: TaskView, { judges, alsoJudges }: StudyProgress): string[] =>
    name === briefing.task.name ? judges : (alsoJudges[name] ?? []);

  onMount(() => {
    const timer = setInterval(() => LIVE.includes(page) && !document.hidden && study.load(), POLL_MS);
    return () => clearInterval(timer);
  });
</script>

<svelte:window onhashchange={study.load} />

<main>
  {#key page}
    <h1 tabindex="-1" {@attach (heading) => heading.focus()}>
      {PAGES.find((known) => known.page === page)?.title ?? 'Overview'}
    </h1>
    <Loading resource={study}>
      {#snippet children(progress)}
        {#if progress.run}<p class="muted">Run: {progress.run}</p>{/if}
        {#if page === 'sample'}
          <SamplePage {briefing} {progress} {onchange} />
        {:else if page === 'guidelines'}
          <GuidelinesEditor {briefing} {onchange} />
        {:else if page === 'rates' && progress.judges.length > 0}
          <LookWarning {progress} shows="the judge's verdicts, added up">
            <QuestionChoice task={briefing.task}>
              {#snippet children(task)}<RatesPage {task} judges={judgesFor(task, progress)} />{/snippet}
            </QuestionChoice>
          </LookWarning>
        {:else if page === 'rates' && progress.sample}
          <p class="card">
            No judge has run yet. <code>judgecheck judge --all</code> gives the verdicts that rates are made of.
          </p>
        {:else if !progress.sample && page !== 'overview'}
          <p class="card">
            There is no sample yet. <a href="#/sample">Add logs and draw one</a>, then come back.
          </p>
        {:else if page === 'calibration'}
          <Calibration task={briefing.task} {progress} {onchange} />
        {:else if page === 'crowd'}
          <CrowdPage task={briefing.task} />
        {:else if page === 'adjudication'}
          <LookWarning {progress} shows="other people's labels">
            <Adjudication task={briefing.task} />
          </LookWarning>
        {:else if page === 'compare'}
          <LookWarning {progress} shows="verdicts and other people's labels">
            <QuestionChoice task={briefing.task}>
              {#snippet children(task)}<ComparePage
                  {task}
                  hasHeldOut={Boolean(progress.sample?.holdout)}
                  judges={judgesFor(task, progress)}
                />{/snippet}
            </QuestionChoice>
          </LookWarning>
        {:else if page === 'report'}
          <LookWarning {progress} shows="verdicts and other people's labels">
            <QuestionChoice task={briefing.task}>
              {#snippet children(task)}<ReportPage {task} judges={judgesFor(task, progress)} />{/snippet}
            </QuestionChoice>
          </LookWarning>
        {:else}
          <Overview {briefing} {progress} {onchange} />
        {/if}
      {/snippet}
    </Loading>
  {/key}
</main>
