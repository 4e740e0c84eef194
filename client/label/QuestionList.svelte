<!-- Several questions about one item. One is open at a time and has the keys, and their answers go together. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { BlindItem } from '../../server/study/blind.js';
  import QuestionText from '../shared/QuestionText.svelte';
  import { taskRules, type TaskView } from '../shared/words.js';
  import { describeLabel, type Answer } from './given-answer.js';
  import AnswerControl from './AnswerControl.svelte';
  import { handleKey, once } from './keys.js';

  interface Props {
    questions: TaskView[];
    item: BlindItem;
    answer: Answer;
    disabled: boolean;
    onchange: (part: Partial<Answer>) => void;
    onsubmit: (part: Partial<Answer>) => void;
    onleave: () => void;
  }
  let { questions, item, answer, disabled, onchange, onsubmit, onleave }: Props = $props();

  /** One question's part of the answer, as its control takes it. */
  function answerAt(index: number): Answer {
    if (index === 0) return answer;
    const typed = new Map(Object.entries(answer.also ?? {})).get(questions[index].name);
    return { label: typed ?? null, note: '' };
  }

  /** A number that is half typed is no answer yet. */
  const labels = $derived(questions.map((task, index) => taskRules(task).read(answerAt(index).label ?? '')));
  const firstBlank = $derived(labels.indexOf(undefined));
  /** Correcting such an item moves on through its questions, and only the last one saves. */
  const cameAnswered = untrack(() => firstBlank === -1);
  let open = $state(untrack(() => Math.max(0, firstBlank)));
  const rows: HTMLElement[] = $state([]);

  function edit(index: number, part: Partial<Answer>): void {
    if (index === 0) return onchange(part);
    const also = { ...answer.also, [questions[index].name]: part.label ?? '' };
    onchange({ also: Object.fromEntries(Object.entries(also).filter(([, label]) => label !== '')) });
  }

  function choose(index: number, part: Partial<Answer>): void {
    edit(index, part);
    const nextBlank = labels.indexOf(undefined, index);
    if (firstBlank !== -1) void show(nextBlank === -1 ? firstBlank : nextBlank);
    else if (cameAnswered && index < questions.length - 1) void show(index + 1);
    else save();
  }

  function save(): void {
    const also = questions.slice(1).map(({ name }, index) => [name, labels[index + 1]]);
    onsubmit({ label: labels[0], also: Object.fromEntries(also) });
  }

  async function show(index: number): Promise<void> {
    open = index;
    await tick();
    rows[index].focus({ preventScroll: true });
    rows[index].scrollIntoView({ block: 'nearest' });
  }

  /** A number's or marks' form has its own use for Enter. */
  const takesEnter = $derived(
    taskRules(questions[open]).control === 'number' || questions[open].marks !== undefined,
  );
  const bindings = $derived({
    k: open > 0 && (() => show(open - 1)),
    j: open < questions.length - 1 && (() => show(open + 1)),
    enter: firstBlank === -1 && !takesEnter && save,
  });
</script>

<svelte:window onkeydown={(event) => handleKey(event, disabled || event.defaultPrevented ? {} : bindings)} />

{#each questions as task, index (task.name)}
  {const own = $derived(answerAt(index))}
  {#snippet wording()}
    <span class="muted">{index + 1}/{questions.length}</span>
    <span id="question-{index}" class="wording"><QuestionText {task} direction={item.direction} /></span>
  {/snippet}
  <div
    role="group"
    aria-labelledby="question-{index}"
    data-question={task.name}
    tabindex="-1"
    bind:this={rows[index]}
  >
    {#if index === open}
      <p class="line open">{@render wording()}</p>
      <AnswerControl
        {task}
        {item}
        answer={own}
        {disabled}
        onchange={(part) => edit(index, part)}
        onsubmit={(part) => choose(index, part)}
        {onleave}
      />
    {:else}
      <button class="line quiet" {disabled} onclick={() => show(index)}>
        {@render wording()}
        {#if labels[index] !== undefined}<span class="tag">{describeLabel(task, own)}</span>{/if}
        {#if Math.abs(index - open) === 1}<kbd aria-hidden="true">{index < open ? 'K' : 'J'}</kbd>{/if}
      </button>
    {/if}
  </div>
{/each}
{#if firstBlank === -1 && (cameAnswered || !takesEnter)}
  <button class="primary save" {disabled} onclick={once(save)}>
    Save all {questions.length} answers {#if !takesEnter}<kbd>Enter</kbd>{/if}
  </button>
{/if}

<style>
  [role='group'] {
    margin-bottom: 0.3rem;
    outline: none;
  }
  .line {
    display: flex;
    align-items: baseline;
    gap: 0.5rem;
    width: 100%;
    margin: 0;
    padding: 0.3rem 0;
    border: 0;
    text-align: left;
    font-size: 0.9rem;
  }
  .wording {
    flex: 1;
    min-width: 0;
  }
  .open .wording {
    color: var(--accent);
    font-size: 1rem;
    font-weight: 600;
  }
  .tag {
    max-width: 45%;
    white-space: normal;
  }
  .save {
    width: 100%;
    justify-content: center;
  }
  @media (max-width: 30rem) {
    [role='group'] {
      margin-bottom: 0;
    }

    .line {
      padding-block: 0.2rem;
    }

    .open .wording {
      font-size: 0.9rem;
      line-height: 1.3;
    }

    [role='group'] :global(fieldset) {
      grid-template-columns: repeat(auto-fit, minmax(3.2rem, auto));
      gap: 0.3rem;
    }

    [role='group'] :global(fieldset button) {
      grid-column: auto;
      flex-wrap: wrap;
      justify-content: center;
      gap: 0 0.3rem;
      min-height: 2.5rem;
      padding: 0.2rem 0.3rem;
      font-size: 0.8rem;
      text-align: center;
    }

    /* The guidelines have the labels' descriptions. */
    [role='group'] :global(fieldset button small) {
      display: none;
    }
  }

  /* The text needs the room more than a question that isn't open. */
  @media (max-width: 30rem), (max-height: 30rem) {
    button .wording {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
</style>
