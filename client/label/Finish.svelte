<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import Problem from '../shared/Problem.svelte';
  import { count } from '../shared/words.js';
  import CompletionCode from './CompletionCode.svelte';
  import { handleKey, startHere } from './keys.js';
  import type { Queue } from './queue.svelte.js';

  interface Props {
    briefing: Briefing;
    queue: Queue;
    onopen: (panel: 'comfort' | 'items') => void;
  }
  let { briefing, queue, onopen }: Props = $props();

  const CAUSES = {
    calibration: "Your answers didn't reach the pass mark in calibration.",
    skips: 'You have seen as many items as one person may. Skipping them is not held against you.',
  };

  const { given, outbox } = $derived(queue.answers);
  const labelled = $derived([...given.values()].filter(({ label }) => label !== null).length);
  const withOthers = $derived((queue.progress?.total ?? 0) - given.size);
  const isOwner = $derived(briefing.you.role === 'owner');
  const back = $derived(queue.canGoBack && (() => queue.step(-1)));
</script>

<svelte:window
  onkeydown={(event) => handleKey(event, { b: back, arrowleft: back, l: back && (() => onopen('items')) })}
/>

<section class="card">
  {#if !queue.progress || outbox.unsent.length > 0}
    <h1>{outbox.trouble || queue.error ? 'Waiting for the server' : 'One moment…'}</h1>
    <p class="muted">The page goes on by itself.</p>
  {:else if queue.progress.ended}
    <h1 tabindex="-1" {@attach startHere}>Your part has ended</h1>
    <p>
      {#if isOwner}Your labels are left out, so you get no items. <a href="#/team">Manage</a> can undo that.
      {:else}{queue.progress.endedFor ? CAUSES[queue.progress.endedFor] : ''} We have no more items for you. Thank
        you for your time. If you think that this is a mistake, please tell the researcher, who can let you go on.{/if}
    </p>
  {:else if queue.progress.code !== undefined}
    <h1 tabindex="-1" {@attach startHere}>All done. Thank you!</h1>
    <p>You labelled {count(labelled, 'item')}.</p>
    <CompletionCode code={queue.progress.code} />
  {:else if withOthers > 0}
    <h1 tabindex="-1" {@attach startHere}>Nothing for you right now</h1>
    <p>Others are holding the last {count(withOthers, 'item')}. If they leave any, this page shows it.</p>
  {:else if labelled > 0 && !briefing.you.joined}
    <h1 tabindex="-1" {@attach startHere}>All done. Thank you!</h1>
    <p>
      You labelled {count(labelled, 'item')}{outbox.entries.length === 0 ? ', and every label is saved' : ''}.
      {#if isOwner}Next, <a href="#/overview">see where the study stands</a>.{:else}You can close this page.{/if}
    </p>
  {:else}
    <h1 tabindex="-1" {@attach startHere}>Nothing to label</h1>
    <p>
      No item needs a label from you now.
      {#if isOwner}<a href="#/sample">{briefing.hasSample ? 'Grow the sample' : 'Draw a sample'}</a> to get some.{:else}This
        page shows one as soon as there is.{/if}
    </p>
  {/if}
  {#if briefing.you.joined && queue.progress && queue.progress.code === undefined && outbox.unsent.length === 0}
    {#if queue.progress.exitCode !== undefined}
      <CompletionCode code={queue.progress.exitCode} isExit />
    {:else}
      <p class="notice">
        To be paid for your time, send the researcher a message with your ID, <strong>
          {briefing.you.name}
        </strong>. Your time and answers are on record.
      </p>
    {/if}
  {/if}
  <Problem error={queue.error ?? queue.action.error} />
  {#if back}<button class="quiet" onclick={back}>Back to your last item <kbd>B</kbd></button>
    <button class="quiet" onclick={() => onopen('items')}>Your items <kbd>L</kbd></button>{/if}
  {#if briefing.you.optOuts.length > 0 && !queue.progress?.ended}<button
      class="quiet"
      onclick={() => onopen('comfort')}
    >
      Change your categories
    </button>{/if}
</section>

<style>
  section {
    margin-top: 2rem;
    padding-block: 2.5rem;
    text-align: center;
  }
</style>
