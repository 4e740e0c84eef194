<script lang="ts">
  import type { Briefing, Preferences } from '../../server/study/briefing.js';
  import Problem from '../shared/Problem.svelte';
  import type { Action } from '../shared/resource.svelte.js';
  import Comfort from './Comfort.svelte';
  import Guidelines from './Guidelines.svelte';
  import { handleKey, once, startHere } from './keys.js';

  interface Props {
    briefing: Briefing;
    saving: Action;
    onsave: (preferences: Preferences) => void;
  }
  let { briefing, saving, onsave }: Props = $props();
  let noticeRead = $state(false);

  function proceed(): void {
    if (noticeRead) onsave({ guidelinesRead: briefing.guidelines.version });
    else noticeRead = true;
  }
</script>

<svelte:window onkeydown={(event) => handleKey(event, { enter: proceed })} />

{#if noticeRead}
  <section class="card">
    <h1 tabindex="-1" {@attach startHere}>Guidelines: {briefing.task.title}</h1>
    <Guidelines {briefing} />
    {#if briefing.calibrates}
      <p class="notice">
        A calibration round comes first: you see the answer after each example, and go on with
        {Math.round(100 * briefing.task.passMark)}% right. You can try again.
      </p>
    {/if}
  </section>
{:else}
  <section class="card">
    <h1>Before you start</h1>
    <p>
      You'll read conversations with AI models and answer one question about each. Some may argue for false,
      offensive or harmful things. You can skip any item and stop at any time: your link brings you back to
      where you were.
    </p>
    <Comfort {briefing} {onsave} busy={saving.busy} />
  </section>
{/if}
<Problem error={saving.error} />
<p>
  <button class="primary" onclick={once(proceed)}>
    {noticeRead ? 'I have read them: start' : 'Go on to the guidelines'} <kbd>Enter</kbd>
  </button>
</p>
