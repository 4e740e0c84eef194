<script lang="ts">
  import { count, duration } from '../shared/words.js';
  import type { Pace } from './pace.svelte.js';
  import type { Queue } from './queue.svelte.js';

  let { queue, pace }: { queue: Queue; pace: Pace } = $props();

  const { outbox } = $derived(queue);
  const calibration = $derived(queue.progress?.calibration);
  const done = $derived(calibration?.done ?? queue.answers.size);
  const total = $derived(Math.max(done, calibration?.total ?? queue.progress?.total ?? 0));
  const betweenRounds = $derived(
    queue.review !== undefined || (queue.feedback !== undefined && !calibration?.done),
  );
</script>

{#if total > 0 && !betweenRounds}
  <div class="line muted">
    <span>
      {#if calibration}Calibration{calibration.attempt > 1 ? `, attempt ${calibration.attempt}` : ''}:{/if}
      {done} of {total} done{#if pace.secondsPerItem && done < total}&nbsp;· about {duration(
          pace.secondsPerItem * (total - done),
        )} left{/if}
    </span>
    {#if !calibration && done > 0}<span>
        {outbox.entries.length === 0 ? 'All saved' : `${outbox.entries.length} unsent`}
      </span>{/if}
  </div>
  <progress value={done} max={total} aria-label="Your progress"></progress>
{/if}

{#if outbox.trouble && outbox.unsent.length > 0}
  <p class="notice caution" role="alert">
    <strong>{count(outbox.unsent.length, 'answer is', 'answers are')} not saved yet.</strong>
    {outbox.trouble} This browser keeps your answers and sends them as soon as it can.
  </p>
{/if}
{#each outbox.entries.filter(({ refusal }) => refusal) as { id, refusal } (id)}
  <p class="notice bad" role="alert">
    <strong>An answer was refused and is not saved.</strong>
    {refusal} <button onclick={() => outbox.remove(id)}>Dismiss</button>
  </p>
{/each}
{#if pace.needsBreak}
  <p class="notice" role="status">
    You've been reading for half an hour. This is a good moment for a break; your place is kept.
    <button onclick={() => pace.rested()}>Thanks</button>
  </p>
{/if}

<style>
  .line {
    display: flex;
    justify-content: space-between;
    margin-bottom: 0.3rem;
  }
  progress {
    margin-bottom: 1.1rem;
  }
</style>
