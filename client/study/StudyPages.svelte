<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { UNITS } from '../../server/core/units.js';
  import type { Briefing } from '../../server/study/briefing.js';
  import type { StudyProgress } from '../../server/study/progress.js';
  import { api } from '../shared/api.js';
  import Loading from '../shared/Loading.svelte';
  import { areaOf } from '../shared/pages.js';
  import { Resource } from '../shared/resource.svelte.js';
  import { route } from '../shared/page-route.js';
  import VisitLink from '../shared/VisitLink.svelte';
  import Adjudication from './Adjudication.svelte';
  import Calibration from './Calibration.svelte';
  import CrowdPage from './crowd/CrowdPage.svelte';
  import LookWarning from './LookWarning.svelte';
  import Overview from './Overview.svelte';
  import ResultPages from './report/ResultPages.svelte';
  import LogsPage from './setup/LogsPage.svelte';
  import QuestionPage from './setup/QuestionPage.svelte';
  import SamplePage from './setup/SamplePage.svelte';
  import TeamPage from './TeamPage.svelte';
  import { work } from './work.svelte.js';
  import WorkBar from './WorkBar.svelte';

  let { briefing, refresh }: { briefing: Briefing; refresh: () => Promise<void> } = $props();

  const POLL_MS = 5000;
  /** The pages that show what annotators are doing. */
  const LIVE = ['overview', 'team', 'calibration'];
  const study = new Resource(() => api<StudyProgress>('GET', 'progress'));
  const page = $derived(route.page);
  const run = $derived(route.values.run);
  const area = $derived(areaOf(page));
  const tabs = $derived(
    area?.pages.filter((tab) => tab.page !== 'rates' || UNITS[briefing.task.unit].hasRates) ?? [],
  );
  const onchange = async (): Promise<void> => void (await Promise.all([study.load(), refresh()]));

  onMount(() => {
    void work.refresh();
    const timer = setInterval(() => LIVE.includes(page) && !document.hidden && study.load(), POLL_MS);
    return () => clearInterval(timer);
  });

  $effect(() => {
    if (work.ended > 0) void untrack(onchange);
  });

  /** An outcome has been read once its reader goes to another page. */
  function onhashchange({ oldURL }: HashChangeEvent): void {
    void study.load();
    const hasLeft = !new URL(oldURL).hash.startsWith(`#/${route.page}`);
    if (hasLeft && work.state && !work.isRunning) void work.end();
  }
</script>

<svelte:window {onhashchange} />

<main>
  <div class="top">
    {#key page}
      <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{area?.title ?? 'Your study'}</h1>
    {/key}
    {#if tabs.length > 1}
      <nav aria-label={area?.title}>
        {#each tabs as tab (tab.page)}
          <a href={route.to(tab.page)} aria-current={tab.page === page ? 'page' : undefined}>{tab.title}</a>
        {/each}
      </nav>
    {/if}
    {#if study.value?.run}
      {const { runs, run: shown } = $derived(study.value)}
      <label class="choice">
        Run
        <select
          bind:value={
            () => shown, (name) => route.keep({ run: name ?? undefined, judge: undefined, where: undefined })
          }
        >
          {#each runs as name (name)}<option>{name}</option>{/each}
        </select>
      </label>
    {/if}
  </div>
  <WorkBar />
  {#if study.error && run}<p><a href={route.changed({ run: undefined })}>Show the latest run</a></p>{/if}
  <Loading resource={study}>
    {#snippet children(progress)}
      {#key `${page} ${progress.run}`}
        {#if page === 'logs'}
          <LogsPage {briefing} {progress} {onchange} />
        {:else if page === 'guidelines'}
          <QuestionPage {briefing} {onchange} />
        {:else if page === 'team'}
          <TeamPage {briefing} {progress} {onchange} />
        {:else if !area}
          <Overview {briefing} {progress} />
        {:else if page === 'sample' && progress.conversations > 0}
          <SamplePage {briefing} {progress} {onchange} />
        {:else if !progress.sample && !(page === 'rates' && progress.judges.length > 0)}
          <div class="card">
            <p>{progress.conversations > 0 ? 'There is no sample yet.' : 'There are no logs yet.'}</p>
            <VisitLink step={progress.standing.next} isMain />
          </div>
        {:else if page === 'calibration'}
          <Calibration task={briefing.task} {progress} {onchange} />
        {:else if page === 'crowd'}
          <CrowdPage task={briefing.task} />
        {:else if page === 'adjudication'}
          <LookWarning {progress} shows="other people's labels">
            <Adjudication task={briefing.task} />
          </LookWarning>
        {:else}
          <LookWarning {progress} shows="verdicts and other people's labels">
            <ResultPages task={briefing.task} {progress} {onchange} />
          </LookWarning>
        {/if}
      {/key}
    {/snippet}
  </Loading>
</main>

<style>
  .top {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.3rem 1.25rem;
    margin: -0.4rem 0 0.9rem;
  }
  h1 {
    margin: 0;
  }
  nav {
    display: flex;
    gap: 0.9rem;
  }
  nav a {
    color: var(--muted);
    text-decoration: none;
    padding: 0.25rem 0.1rem;
    border-bottom: 2px solid transparent;
  }
  nav a[aria-current] {
    color: var(--text);
    font-weight: 600;
    border-color: var(--accent);
  }
  label {
    margin-left: auto;
  }
</style>
