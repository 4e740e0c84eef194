<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Briefing, Preferences } from '../../server/study/briefing.js';
  import { api } from '../shared/api.js';
  import Dialog from '../shared/Dialog.svelte';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import Comfort from './Comfort.svelte';
  import Finish from './Finish.svelte';
  import Guidelines from './Guidelines.svelte';
  import ItemScreen from './ItemScreen.svelte';
  import { Pace } from './pace.svelte.js';
  import { queueOf } from './queue.svelte.js';
  import Review from './Review.svelte';
  import Status from './Status.svelte';
  import Welcome from './Welcome.svelte';

  let { briefing, refresh }: { briefing: Briefing; refresh: () => Promise<void> } = $props();

  /** How often a page with nothing to show asks again. Others' leases run out, and samples grow. */
  const POLL_MS = 5000;

  const queue = queueOf(untrack(() => briefing.outbox));
  const pace = new Pace();
  const saving = new Action();
  let panel = $state<'guidelines' | 'comfort'>();
  /** The guidelines count as read once closed, whether or not the server could be told. */
  let closedVersion = $state(0);
  const versionRead = $derived(Math.max(briefing.you.guidelinesRead, closedVersion));
  const isNew = $derived(versionRead === 0);
  const hasNews = $derived(!isNew && versionRead < briefing.guidelines.version);

  function save(preferences: Preferences): Promise<void> {
    return saving.run(async () => {
      await api('PATCH', 'preferences', preferences);
      await Promise.all([refresh(), queue.refresh({ anew: preferences.optOuts !== undefined })]);
    });
  }

  function closeGuidelines(): void {
    panel = undefined;
    if (!hasNews) return;
    closedVersion = briefing.guidelines.version;
    void save({ guidelinesRead: closedVersion });
  }

  onMount(() => {
    if (!isNew) void queue.refresh({ anew: true });
    const timer = setInterval(
      () => !isNew && !queue.current && queue.outbox.unsent.length === 0 && queue.refresh(),
      POLL_MS,
    );
    return () => clearInterval(timer);
  });

  $effect(() => {
    if ((queue.progress?.guidelines ?? 0) > briefing.guidelines.version) void refresh();
  });
</script>

<main>
  {#if isNew}
    <Welcome {briefing} {saving} onsave={save} />
  {:else}
    <Status {queue} {pace} />
    {#if queue.review}
      <Review task={briefing.task} review={queue.review} oncontinue={() => (queue.review = undefined)} />
    {:else if queue.current}
      {#key queue.current.id}
        <ItemScreen
          task={briefing.task}
          item={queue.current}
          {queue}
          guidelines={versionRead}
          onanswer={() => pace.tick()}
          onopen={(wanted) => (panel = wanted)}
        />
      {/key}
    {:else}
      <Finish {briefing} {queue} oncomfort={() => (panel = 'comfort')} />
    {/if}
  {/if}

  {#if panel === 'guidelines' || hasNews}
    <Dialog title={hasNews ? 'The guidelines have changed' : 'Guidelines'} onclose={closeGuidelines}>
      <Guidelines {briefing} showChanges={hasNews} />
    </Dialog>
  {:else if panel === 'comfort'}
    <Dialog title="Your comfort" onclose={() => (panel = undefined)}>
      <Comfort {briefing} onsave={save} busy={saving.busy} />
      <Problem error={saving.error} />
    </Dialog>
  {/if}
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    max-width: 48rem;
    padding-block: 1rem 0;
  }
</style>
