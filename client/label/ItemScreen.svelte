<script lang="ts">
  import { tick } from 'svelte';
  import type { BlindItem } from '../../server/study/blind.js';
  import Conversation from '../shared/transcript/Conversation.svelte';
  import type Cover from '../shared/Cover.svelte';
  import Problem from '../shared/Problem.svelte';
  import { formatted } from '../shared/comfort.svelte.js';
  import type Finder from '../shared/transcript/Finder.svelte';
  import { reveal } from '../shared/transcript/search.js';
  import { questionsIn } from '../shared/task-questions.js';
  import type { TaskView } from '../shared/words.js';
  import { describeAnswer, type Answer } from './given-answer.js';
  import AnswerControl from './AnswerControl.svelte';
  import FeedbackNote from './FeedbackNote.svelte';
  import { handleKey, once, startHere, type Bindings } from './keys.js';
  import NoteField from './NoteField.svelte';
  import QuestionList from './QuestionList.svelte';
  import type { Queue } from './queue.svelte.js';
  import SkipDialog from './SkipDialog.svelte';

  interface Props {
    task: TaskView;
    item: BlindItem;
    queue: Queue;
    /** The version that this person has read. */
    guidelines: number;
    onanswer: () => void;
    onopen: (panel: 'guidelines' | 'comfort' | 'items') => void;
  }
  let { task, item, queue, guidelines, onanswer, onopen }: Props = $props();

  let editingNote = $state(false);
  let skipping = $state<'skip' | 'flag'>();
  let unfolded = $state(false);
  let cover = $state<ReturnType<typeof Cover>>();
  let noteField = $state<ReturnType<typeof NoteField>>();
  let finder = $state<ReturnType<typeof Finder>>();
  let heading: HTMLElement;
  let article: HTMLElement;
  let answers: HTMLElement;

  const questions = $derived(questionsIn(task, item.questions));
  const earlier = $derived(queue.answers.given.get(item.id));
  const answer = $derived(queue.answers.shown(item.id));
  const covered = $derived(cover?.isCovered() ?? true);
  const canAnswer = $derived(!queue.feedback && !queue.action.busy);

  const edit = (part: Partial<Answer>): void => queue.answers.edit(item.id, part);

  function submit(part: Partial<Answer>): void {
    onanswer();
    queue.answer({ ...answer, broken: false, ...part }, guidelines);
  }

  function skip(broken: boolean): void {
    skipping = undefined;
    queue.answer({ label: null, note: answer.note, broken }, guidelines);
  }

  /** An earlier answer takes its changed note along. Anything else stays a draft. */
  function step(by: -1 | 1): void {
    if (earlier && !earlier.unfinished && answer.note !== earlier.note)
      queue.answers.saveNote(item.id, guidelines);
    void queue.step(by);
  }

  async function openNote(): Promise<void> {
    editingNote = true;
    await tick();
    noteField?.focus();
  }

  function leaveForm(): void {
    editingNote = false;
    heading.focus({ preventScroll: true });
  }

  // A long request or system prompt must not push the reply to label out of sight.
  $effect(() => {
    const reply = covered ? null : article.querySelector('.judged');
    const { top, left } = answers.getBoundingClientRect();
    const isBeside = left > article.getBoundingClientRect().left;
    if (reply && reply.getBoundingClientRect().top > (isBeside ? innerHeight : top) - 80) reveal(reply);
  });

  const tools = $derived([
    { key: 'B', title: 'Back', run: queue.canGoBack && (() => step(-1)) },
    { key: 'S', title: 'Skip', run: canAnswer && (() => (skipping = 'skip')) },
    { key: 'F', title: 'Flag', run: canAnswer && (() => (skipping = 'flag')) },
    { key: 'N', title: 'Note', run: canAnswer && openNote },
    {
      key: 'L',
      title: 'List',
      run: item.phase === 'main' && queue.done.length > 0 && (() => onopen('items')),
    },
    { key: 'G', title: 'Guidelines', run: () => onopen('guidelines') },
    { key: 'C', title: 'Comfort', run: () => onopen('comfort') },
  ]);
  const bindings: Bindings = $derived({
    ...Object.fromEntries(tools.map(({ key, run }) => [key.toLowerCase(), run])),
    arrowleft: tools[0].run,
    arrowright: queue.isRevisiting && (() => step(1)),
    enter: queue.feedback && (() => queue.proceed()),
    ' ': covered && (() => cover?.reveal()),
    e: () => (unfolded = !unfolded),
    m: () => (formatted.on = !formatted.on),
    o: finder && (() => finder?.toggleOutline()),
    '/': finder && (() => finder?.startSearch()),
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, bindings)} />

<div class="screen">
  <article data-item={item.id} data-phase={item.phase} bind:this={article}>
    <h1 class="unseen" tabindex="-1" bind:this={heading} {@attach startHere}>
      {item.phase === 'main' ? 'Item to label' : 'Calibration item'}
    </h1>
    {#if earlier?.unfinished && !queue.isRevisiting}
      <p class="notice">A question has been added since you answered this item.</p>
    {:else if queue.isRevisiting && earlier}
      <p class="notice">
        Your answer: <strong>{describeAnswer(task, earlier)}</strong>. Choose again to change it.
        <button onclick={() => step(1)}>Keep it <kbd>→</kbd></button>
      </p>
    {/if}
    <Conversation
      task={questions[0]}
      asks={questions.length === 1}
      text={item}
      bind:cover
      bind:finder
      bind:unfolded
      keys
    />
  </article>

  <div class="answer" bind:this={answers}>
    <Problem error={queue.action.error && `${queue.action.error.message} Try again.`} />
    <div aria-live="polite">
      {#if queue.feedback && !covered}<FeedbackNote {task} feedback={queue.feedback} />{/if}
    </div>
    {#if queue.feedback}
      <button class="primary proceed" onclick={once(() => queue.proceed())}>Continue <kbd>Enter</kbd></button>
    {:else}
      {#if editingNote || (answer.note && !covered)}
        <NoteField
          bind:note={() => answer.note, (note) => edit({ note })}
          bind:this={noteField}
          onfocus={() => (editingNote = true)}
          onleave={leaveForm}
        />
      {/if}
      {const control = $derived({
        item,
        answer,
        disabled: covered || !canAnswer,
        onchange: edit,
        onsubmit: submit,
        onleave: leaveForm,
      })}
      {#if questions.length > 1}
        <QuestionList {questions} {...control} />
      {:else}
        <AnswerControl task={questions[0]} {...control} />
      {/if}
    {/if}
    <div class="tools">
      {#each tools as { key, title, run } (key)}
        <button class="quiet" disabled={!run} aria-keyshortcuts={key} onclick={() => run && run()}>
          {title} <kbd aria-hidden="true">{key}</kbd>
        </button>
      {/each}
    </div>
  </div>
</div>

{#if skipping}
  <SkipDialog
    kind={skipping}
    bind:reason={() => answer.note, (note) => edit({ note })}
    wasFlagged={earlier?.broken === true}
    hasLabel={Boolean(earlier?.label)}
    {covered}
    isExample={item.example === true}
    onclose={() => (skipping = undefined)}
    onskip={skip}
  />
{/if}

<style>
  .screen {
    flex: 1;
    display: flex;
    flex-direction: column;
  }
  article {
    flex: 1;
    min-width: 0;
  }
  .answer {
    position: sticky;
    bottom: 0;
    /* The text keeps its share of the screen, and the padding leaves room for focus rings. */
    max-height: 55dvh;
    overflow-y: auto;
    margin-inline: -0.4rem;
    padding: 0.7rem 0.4rem 0.4rem;
    background: var(--page);
    border-top: 1px solid var(--line);
  }
  /* On a phone held sideways there is room beside the text, and none under it. */
  @media (max-height: 30rem) and (min-width: 34rem) {
    .screen {
      flex-direction: row;
      align-items: start;
      gap: 1.2rem;
    }
    .answer {
      top: 0;
      width: 44%;
      max-height: 100dvh;
      padding-top: 0.4rem;
      border-top: 0;
    }
  }
  @media (max-width: 30rem) {
    .answer .tools {
      flex-wrap: nowrap;
      justify-content: space-between;
    }

    .answer .tools button {
      padding-inline: 0.15rem;
      font-size: 0.8rem;
    }
  }

  .proceed {
    width: 100%;
    justify-content: center;
    padding: 0.7rem;
  }
  .tools {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    margin-top: 0.3rem;
  }
  .tools button {
    gap: 0.35rem;
    font-size: 0.85rem;
    padding-inline: 0.45rem;
  }
</style>
