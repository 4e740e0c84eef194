<script lang="ts">
  import type { Review } from '../../server/study/calibration/results.js';
  import Conversation from '../shared/transcript/Conversation.svelte';
  import { findQuestion } from '../shared/task-questions.js';
  import type { TaskView } from '../shared/words.js';
  import FeedbackNote from './FeedbackNote.svelte';
  import { handleKey, once, startHere } from './keys.js';

  interface Props {
    task: TaskView;
    review: Review;
    /** Calibration goes on, with another attempt or a round that has started meanwhile. */
    hasMore: boolean;
    /** For someone whose part ends if they go on failing. */
    attemptsLeft?: number;
    oncontinue: () => void;
  }
  let { task, review, hasMore, attemptsLeft, oncontinue }: Props = $props();

  /** People press Enter in a rhythm, and one too many must not pass over their misses. */
  const PAUSE_MS = 1500;
  const shownAt = Date.now();

  function onEnter(): void {
    if (review.misses.length === 0 || Math.abs(Date.now() - shownAt) > PAUSE_MS) oncontinue();
  }

  const STEPS = {
    retry: ['Not quite yet', 'Look over your misses, then try again in a new order.', 'Try again'],
    round: ['This round is done', 'The owner has added another, which comes next.', 'Go on'],
    main: [
      'Calibration is done',
      'The main items come next. They show no answer afterwards.',
      'Start labeling',
    ],
  };
  const [title, next, verb] = $derived(
    STEPS[review.outcome === 'failed' ? 'retry' : hasMore ? 'round' : 'main'],
  );
</script>

<svelte:window onkeydown={(event) => handleKey(event, { enter: onEnter })} />

<h1 tabindex="-1" {@attach startHere}>{title}</h1>
<p>
  {#if review.byTask}
    {#each review.byTask.filter(({ scored }) => scored > 0) as { task: name, correct, scored } (name)}
      {const { title, passMark } = $derived(findQuestion(task, name))}
      {title}: you got {correct} of {scored} right, and the pass mark is {Math.round(100 * passMark)}%.<br />
    {/each}
  {:else if review.scored > 0}
    You got {review.correct} of {review.scored} right; the pass mark is {Math.round(100 * task.passMark)}%.
  {/if}
  {next}
</p>
{#if review.outcome === 'failed' && attemptsLeft !== undefined}
  <p class="notice caution">
    You have {attemptsLeft === 1 ? 'one try' : `${attemptsLeft} tries`} left. If you don't reach the pass mark,
    your part ends.
  </p>
{/if}
{#each review.misses as { item, feedback } (item.id)}
  <div class="card">
    <Conversation task={findQuestion(task, feedback.task)} text={item}>
      <FeedbackNote {task} {feedback} />
    </Conversation>
  </div>
{/each}
<p><button class="primary" onclick={once(oncontinue)}>{verb} <kbd>Enter</kbd></button></p>
