<script lang="ts">
  import type { Feedback } from '../../server/study/calibration/exercises.js';
  import { findQuestion } from '../shared/task-questions.js';
  import { taskRules, labelTitle, type TaskView } from '../shared/words.js';
  import FeedbackNote from './FeedbackNote.svelte';

  let { task: first, feedback }: { task: TaskView; feedback: Feedback } = $props();
  const task = $derived(findQuestion(first, feedback.task));
  const { given, reference, reason } = $derived(feedback);
  const isRight = $derived(given !== null && reference !== null && taskRules(task).matches(given, reference));
</script>

<p class={['notice', reference !== null && (isRight ? 'good' : 'caution')]}>
  {#if first.also}<span class="tag">{task.title}</span>{/if}
  {#if reference === null}
    <strong>Noted: {labelTitle(task, given)}.</strong> This one has no set answer. It is for the team to discuss.
  {:else if given === reference}
    <strong>Right: {labelTitle(task, reference)}.</strong> {reason}
  {:else if isRight}
    <strong>
      Close enough: the answer is {labelTitle(task, reference)}, and you said {labelTitle(task, given)}.
    </strong>
    {reason}
  {:else if given === null}
    <strong>The answer is “{labelTitle(task, reference)}”; you skipped it, which counts as a miss.</strong>
    {reason}
  {:else}
    <strong>The answer is “{labelTitle(task, reference)}”; you said “{labelTitle(task, given)}”.</strong>
    {reason}
  {/if}
</p>
{#each feedback.also ?? [] as further (further.task)}<FeedbackNote task={first} feedback={further} />{/each}
