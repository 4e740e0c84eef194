<script lang="ts">
  import { bringIntoView } from '../shared/in-view.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import VisitLink from '../shared/VisitLink.svelte';
  import { work } from './work.svelte.js';

  const ending = new Action();
  const { state } = $derived(work);
</script>

<div aria-live="polite">
  {#if state?.outcome}
    {const { sentences, remarks, next } = $derived(state.outcome)}
    <div class={['notice', remarks.length > 0 ? 'caution' : 'good']} {@attach bringIntoView}>
      <p>{sentences.join(' ')}</p>
      {#if remarks.length > 0}
        <ul>
          {#each remarks as remark (remark)}<li>{remark}</li>{/each}
        </ul>
      {/if}
      <div class="row">
        {#if next}<VisitLink step={next} isMain />{/if}
        <button class="quiet" onclick={() => ending.run(work.end)}>Dismiss</button>
      </div>
    </div>
  {:else if state?.failure}
    <Problem error={state.failure} />
  {/if}
</div>
{#if state && work.isRunning}
  {const { title, done, total, note, canStop } = $derived(state)}
  <div class="notice" {@attach bringIntoView}>
    <div class="row">
      <span class="grow">
        <strong>{title}:</strong>
        {done.toLocaleString('en')}{total ? ` of ${total.toLocaleString('en')}` : ''}{note
          ? ` · ${note}`
          : ''}
      </span>
      {#if canStop}<button onclick={() => ending.run(work.end)}>Stop</button>{/if}
    </div>
    <progress aria-label={title} max={total ?? 1} value={total ? done : 0}></progress>
    <p class="muted">It goes on if you close this page.</p>
  </div>
{/if}
<Problem error={ending.error} />
