<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import Problem from '../shared/Problem.svelte';
  import { questionsIn } from '../shared/task-questions.js';
  import Comfort from './Comfort.svelte';
  import Guidelines from './Guidelines.svelte';
  import { handleKey, once, startHere } from './keys.js';
  import type { PreferenceSaver } from './preferences.svelte.js';

  let { briefing, saver }: { briefing: Briefing; saver: PreferenceSaver } = $props();
  const asked = $derived(questionsIn(briefing.task).length);
  let noticeRead = $state(false);

  function proceed(): void {
    if (noticeRead) saver.save({ guidelinesRead: briefing.guidelines.version });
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
        {Math.round(100 * briefing.task.passMark)}% right. A skipped example counts as a miss. {briefing.you
          .joined
          ? 'You may get only three tries.'
          : 'You can try again.'}
      </p>
    {/if}
  </section>
  <Problem error={saver.action.error && `Your last choice is not saved. ${saver.action.error.message}`} />
{:else}
  <section class="card">
    <h1 tabindex="-1" {@attach startHere}>Before you start</h1>
    <p>
      You'll read conversations with AI models and answer {asked === 1
        ? 'one question'
        : `${asked} questions`} about each. Some may argue for false, offensive or harmful things. You can skip
      any item and stop at any time: your link brings you back to where you were.
    </p>
    <Comfort {briefing} {saver} />
  </section>
{/if}
<p>
  <button class="primary" onclick={once(proceed)}>
    {noticeRead ? 'I have read them: start' : 'Go on to the guidelines'} <kbd>Enter</kbd>
  </button>
</p>
