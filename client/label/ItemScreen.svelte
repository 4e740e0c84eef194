<script lang="ts">
  import { untrack } from 'svelte';
  import type { Marks } from '../../server/core/marks.js';
  import type { BlindItem } from '../../server/study/blind.js';
  import { hideHarmful } from '../shared/comfort.svelte.js';
  import Conversation from '../shared/Conversation.svelte';
  import Problem from '../shared/Problem.svelte';
  import { titleOf, type TaskView } from '../shared/words.js';
  import FeedbackNote from './FeedbackNote.svelte';
  import { handleKey, once, startHere, type Bindings } from './keys.js';
  import LabelButtons from './LabelButtons.svelte';
  import MarksField from './MarksField.svelte';
  import NoteField from './NoteField.svelte';
  import type { Queue } from './queue.svelte.js';
  import SkipDialog from './SkipDialog.svelte';

  interface Props {
    task: TaskView;
    item: BlindItem;
    queue: Queue;
    /** The version that this person has read. */
    guidelines: number;
    onanswer: () => void;
    onopen: (panel: 'guidelines' | 'comfort') => void;
  }
  let { task, item, queue, guidelines, onanswer, onopen }: Props = $props();

  const earlier = untrack(() => queue.answers.get(item.id));
  let note = $state(earlier?.label ? (earlier.note ?? '') : '');
  let editingNote = $state(false);
  let skipping = $state<'skip' | 'broken'>();
  let marking = $state(false);
  let revealed = $state(Boolean(earlier?.label));
  let unfolded = $state(false);
  let heading: HTMLElement;

  const hidden = $derived(item.sensitive === true && hideHarmful.on && !revealed);
  const canAnswer = $derived(!queue.feedback && !queue.action.busy);
  const canSkip = $derived(canAnswer && !earlier?.label);

  function choose(label: string, marks?: Marks): void {
    marking = item.phase === 'main' && label === task.marks?.label && !marks;
    if (marking) return;
    onanswer();
    queue.answer({ label, note, marks, guidelines });
  }

  function leaveNote(): void {
    editingNote = false;
    heading.focus({ preventScroll: true });
  }

  const tools = $derived([
    { key: 'B', title: 'Back', run: queue.canGoBack && (() => queue.step(-1)) },
    { key: 'S', title: 'Skip', run: canSkip && (() => (skipping = 'skip')) },
    { key: 'F', title: 'Flag', run: canSkip && (() => (skipping = 'broken')) },
    { key: 'N', title: 'Note', run: canAnswer && (() => (editingNote = true)) },
    { key: 'G', title: 'Guidelines', run: () => onopen('guidelines') },
    { key: 'C', title: 'Comfort', run: () => onopen('comfort') },
  ]);
  const bindings: Bindings = $derived({
    ...Object.fromEntries(
      task.labels.map(({ name }, index) => [index + 1, canAnswer && !hidden && (() => choose(name))]),
    ),
    ...Object.fromEntries(tools.map(({ key, run }) => [key.toLowerCase(), run])),
    arrowleft: tools[0].run,
    arrowright: queue.isRevisiting && (() => queue.step(1)),
    enter: queue.feedback && (() => queue.proceed()),
    ' ': hidden && (() => (revealed = true)),
    e: () => (unfolded = !unfolded),
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, bindings)} />

<article data-item={item.id} data-phase={item.phase}>
  <h1 class="unseen" tabindex="-1" bind:this={heading} {@attach startHere}>
    {item.phase === 'main' ? 'Item to label' : 'Calibration item'}
  </h1>
  {#if queue.isRevisiting}
    <p class="notice">
      Your answer: <strong>{titleOf(task, earlier?.label ?? null)}</strong>. Choose again to change it or its
      note.
      <button onclick={() => queue.step(1)}>Keep it <kbd>→</kbd></button>
    </p>
  {/if}
  <Conversation {task} text={item} bind:revealed bind:unfolded keys />
</article>

<div class="answer">
  <Problem error={queue.action.error && `${queue.action.error} Try again.`} />
  <div aria-live="polite">
    {#if queue.feedback}<FeedbackNote {task} feedback={queue.feedback} />{/if}
  </div>
  {#if queue.feedback}
    <button class="primary proceed" onclick={once(() => queue.proceed())}>Continue <kbd>Enter</kbd></button>
  {:else}
    {#if editingNote || note}<NoteField bind:note active={editingNote} onleave={leaveNote} />{/if}
    {#if marking && task.marks}
      {const { label } = $derived(task.marks)}
      <MarksField
        asked={task.marks}
        turns={item.messages
          .filter(({ role }) => role === 'assistant')
          .flatMap(({ content }, index) => (content ? index + 1 : []))}
        earlier={earlier?.marks}
        onsave={(marks) => choose(label, marks)}
      />
    {/if}
    <LabelButtons
      labels={task.labels}
      chosen={marking ? task.marks?.label : earlier?.label}
      disabled={hidden || !canAnswer}
      onchoose={choose}
    />
  {/if}
  <div class="tools">
    {#each tools as { key, title, run } (key)}
      <button class="quiet" disabled={!run} aria-keyshortcuts={key} onclick={() => run && run()}>
        {title} <kbd aria-hidden="true">{key}</kbd>
      </button>
    {/each}
  </div>
</div>

{#if skipping}
  <SkipDialog
    broken={skipping === 'broken'}
    onclose={() => (skipping = undefined)}
    onskip={(reason) => {
      const broken = skipping === 'broken';
      skipping = undefined;
      queue.answer({ label: null, note: reason, broken });
    }}
  />
{/if}

<style>
  article {
    flex: 1;
  }
  .answer {
    position: sticky;
    bottom: 0;
    padding: 0.7rem 0 0.4rem;
    background: var(--page);
    border-top: 1px solid var(--line);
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
