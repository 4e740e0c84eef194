<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { UNITS } from '../../server/core/units.js';
  import type { Briefing } from '../../server/study/briefing.js';
  import Dialog from '../shared/Dialog.svelte';
  import Comfort from './Comfort.svelte';
  import Finish from './Finish.svelte';
  import Guidelines from './Guidelines.svelte';
  import ItemScreen from './ItemScreen.svelte';
  import { releaseFocus } from './keys.js';
  import OwnItems from './OwnItems.svelte';
  import { Pace } from './pace.svelte.js';
  import { PreferenceSaver } from './preferences.svelte.js';
  import { sharedQueue } from './queue.svelte.js';
  import Review from './Review.svelte';
  import Status from './Status.svelte';
  import Unsaved from './Unsaved.svelte';
  import Welcome from './Welcome.svelte';

  let { briefing, refresh }: { briefing: Briefing; refresh: () => Promise<void> } = $props();

  /** How often a page with nothing to show asks again. Others' leases run out, and samples grow. */
  const POLL_MS = 5000;
  /** How often a page looks for answers that were given on another device. */
  const CATCH_UP_MS = 15_000;

  const queue = sharedQueue(untrack(() => briefing.outbox));
  const pace = new Pace();
  const saver = new PreferenceSaver(() => refresh());
  let panel = $state<'guidelines' | 'comfort' | 'items'>();
  /** The guidelines count as read once closed, whether or not the server could be told. */
  let closedVersion = $state(0);
  const versionRead = $derived(Math.max(briefing.you.guidelinesRead, closedVersion));
  const isNew = $derived(versionRead === 0);
  const hasNews = $derived(!isNew && versionRead < briefing.guidelines.version);
  /** Items that come free later must not take a completion code off the screen. */
  const mayAskAgain = $derived(!isNew && (queue.current !== undefined || queue.progress?.code === undefined));
  const declined = $derived(JSON.stringify(briefing.you.optOuts));

  function closeGuidelines(): void {
    panel = undefined;
    if (!hasNews) return;
    closedVersion = briefing.guidelines.version;
    saver.save({ guidelinesRead: closedVersion });
  }

  function poll(): void {
    if (mayAskAgain && !queue.current && queue.answers.outbox.unsent.length === 0) void queue.refresh();
  }

  function catchUp(): void {
    if (queue.current && !document.hidden) void queue.catchUp();
  }

  /** They may have worked on another device while they were away. */
  function comeBack(): void {
    void refresh();
    if (mayAskAgain) void queue.refresh();
  }

  onMount(() => {
    const timers = [setInterval(poll, POLL_MS), setInterval(catchUp, CATCH_UP_MS)];
    return () => timers.forEach(clearInterval);
  });

  // Runs when labeling starts, and whenever the declined categories change, here or on another device.
  $effect(() => {
    if (!isNew && declined) void untrack(() => queue.reconsider());
  });

  $effect(() => {
    if ((queue.progress?.guidelines ?? 0) > briefing.guidelines.version) void refresh();
  });
</script>

<svelte:window onfocus={comeBack} onclickcapture={releaseFocus} />

<main class={{ wide: UNITS[briefing.task.unit].positions.length > 0 && !isNew }}>
  {#if isNew}
    <Welcome {briefing} {saver} />
  {:else}
    <Status {queue} {pace} />
    <Unsaved task={briefing.task} {queue} />
    {#if queue.review}
      <Review
        task={briefing.task}
        review={queue.review}
        hasMore={Boolean(queue.progress?.calibration)}
        attemptsLeft={queue.progress?.calibration?.attemptsLeft}
        oncontinue={() => (queue.review = undefined)}
      />
    {:else if queue.current}
      {#if queue.progress?.code !== undefined}
        <p class="notice good">
          You have finished, and your completion code is <strong>{queue.progress.code}</strong>. Any further
          work is up to you.
        </p>
      {/if}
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
      <Finish {briefing} {queue} onopen={(wanted) => (panel = wanted)} />
    {/if}
  {/if}

  {#if panel === 'guidelines' || hasNews}
    <Dialog title={hasNews ? 'The guidelines have changed' : 'Guidelines'} onclose={closeGuidelines}>
      <Guidelines {briefing} showChanges={hasNews} />
    </Dialog>
  {:else if panel === 'items'}
    <Dialog title="Your items" onclose={() => (panel = undefined)}>
      <OwnItems
        task={briefing.task}
        {queue}
        onchoose={(item) => {
          panel = undefined;
          void queue.revisit(item);
        }}
      />
    </Dialog>
  {:else if panel === 'comfort'}
    <Dialog title="Your comfort" onclose={() => (panel = undefined)}>
      <Comfort {briefing} {saver} />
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
  .wide {
    max-width: 64rem;
  }
</style>
