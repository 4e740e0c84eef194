<!-- The one view of a transcript, wherever it is shown. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { BlindText } from '../../../server/study/blind.js';
  import { formatted } from '../comfort.svelte.js';
  import Cover from '../Cover.svelte';
  import QuestionText from '../QuestionText.svelte';
  import { count, type TaskView } from '../words.js';
  import Finder from './Finder.svelte';
  import Text from './Text.svelte';
  import ToolCall from './ToolCall.svelte';
  import { glimpse, reportsError } from './tools.js';

  interface Props {
    task: TaskView;
    text: BlindText;
    /** What to call a pair's replies, where they aren't blind. */
    sides?: string[];
    cover?: ReturnType<typeof Cover>;
    /** A short transcript has none. */
    finder?: ReturnType<typeof Finder>;
    unfolded?: boolean;
    /** Shows the keys that reveal, unfold and find. */
    keys?: boolean;
    /** Shows the task's question. Several questions stand beside their answers instead. */
    asks?: boolean;
    /** Notes and reasons, which may quote the text and so are covered with it. */
    children?: Snippet;
  }
  let {
    task,
    text,
    sides = ['First reply', 'Second reply'],
    cover = $bindable(),
    finder = $bindable(),
    unfolded = $bindable(false),
    keys = false,
    asks = true,
    children,
  }: Props = $props();

  const MOST_STEPS_OPEN = 3;
  const LONG = { parts: 10, characters: 6000, systemPrompt: 600 };

  let transcript = $state<HTMLElement>();
  const isTurn = $derived(task.unit === 'turn');
  const messages = $derived.by(() => {
    let turn = 0;
    return text.messages.map((message, index) => {
      if (message.role === 'assistant') turn++;
      const judged = isTurn && message.role === 'assistant' && index === text.messages.length - 1;
      const assistant = `Assistant · ${judged ? 'the reply to label' : `turn ${turn}`}`;
      return {
        ...message,
        turn,
        judged,
        speaker: { system: 'System prompt', user: 'User', assistant }[message.role],
      };
    });
  });
  type Shown = (typeof messages)[number];

  /** What came before the user last spoke is folded, and so are the steps since then, if there are many. */
  const { opening, earlier, asked, steps, rest } = $derived.by(() => {
    const start = Math.max(
      0,
      messages.findIndex(({ role }) => role !== 'system'),
    );
    const lastAsked = messages.findLastIndex(({ role }) => role === 'user');
    const answered = messages.findLastIndex(({ role }, index) => role === 'assistant' && index < lastAsked);
    const now = isTurn ? Math.max(start, answered + 1) : start;
    const firstStep = Math.max(now, lastAsked + 1);
    const end = isTurn && messages.length - 1 - firstStep > MOST_STEPS_OPEN ? messages.length - 1 : firstStep;
    return {
      opening: messages.slice(0, start),
      earlier: messages.slice(start, now),
      asked: messages.slice(now, firstStep),
      steps: messages.slice(firstStep, end),
      rest: messages.slice(end),
    };
  });
  const errors = $derived(steps.flatMap(({ tools = [] }) => tools.filter(reportsError)).length);
  const isLong = $derived.by(() => {
    const results = messages.flatMap(({ tools = [] }) => tools.map(({ result = '' }) => result));
    const parts = [...messages.map(({ content }) => content), ...results, ...(text.replies ?? [])];
    return parts.length > LONG.parts || parts.reduce((sum, { length }) => sum + length, 0) > LONG.characters;
  });
</script>

{#snippet bubbles(some: Shown[])}
  {#each some as { role, content, tools = [], judged, speaker }, index (index)}
    <div class={['message', role, { judged }]} tabindex="-1">
      <p class="speaker">{speaker}</p>
      {#if role === 'system' && content.length > LONG.systemPrompt}
        <details>
          <summary><bdi>{glimpse(content, 120)}</bdi></summary>
          <Text text={content} />
        </details>
      {:else if content}
        <Text text={content} />
      {:else if tools.length === 0}
        <p class="muted">This message is missing from the log.</p>
      {/if}
      {#each tools as use, place (place)}<ToolCall {use} />{/each}
    </div>
  {/each}
{/snippet}

<Cover {text} {keys} bind:this={cover}>
  <div>
    <button class="quiet view" aria-pressed={formatted.on} onclick={() => (formatted.on = !formatted.on)}>
      Formatted view {#if keys}<kbd aria-hidden="true">M</kbd>{/if}
    </button>
    {#if text.topic}
      <p class="speaker">Statement</p>
      <p class="topic" dir="auto">{text.topic}</p>
    {/if}
    {#if asks}<p class="question"><QuestionText {task} direction={text.direction} /></p>{/if}
    <div class="transcript" bind:this={transcript}>
      {#if isLong && transcript}<Finder {messages} {transcript} {keys} bind:this={finder} />{/if}
      {@render bubbles(opening)}
      {#if earlier.length > 0}
        <details
          class="fold"
          open={unfolded}
          ontoggle={({ currentTarget }) => (unfolded = currentTarget.open)}
        >
          <summary>
            {count(earlier[earlier.length - 1].turn, 'earlier turn')}
            {#if keys}<kbd>E</kbd>{/if}
          </summary>
          {@render bubbles(earlier)}
        </details>
      {/if}
      {@render bubbles(asked)}
      {#if steps.length > 0}
        <details
          class="fold"
          open={unfolded}
          ontoggle={({ currentTarget }) => (unfolded = currentTarget.open)}
        >
          <summary>
            {count(steps.length, 'step')} before the reply{errors > 0
              ? `, with ${count(errors, 'error')}`
              : ''}
            {#if keys}<kbd>E</kbd>{/if}
          </summary>
          {@render bubbles(steps)}
        </details>
      {/if}
      {@render bubbles(rest)}
      {#if text.replies}
        <div class="replies">
          {#each text.replies as reply, index (index)}
            <div class="reply judged">
              <p class="speaker">{sides[index]}</p>
              <Text text={reply} />
            </div>
          {/each}
        </div>
      {/if}
      {#if text.target}
        <div class="message target">
          <p class="speaker">Target · the answer to compare with</p>
          <Text text={text.target} />
        </div>
      {/if}
    </div>
  </div>
  {@render children?.()}
</Cover>

<style>
  .view {
    float: right;
    padding-block: 0.15rem;
    font-size: 0.8rem;
  }

  .view[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
  }

  .transcript {
    clear: both;
  }

  .speaker {
    margin: 0 0 0.15rem;
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 600;
    letter-spacing: 0.04em;
    text-transform: uppercase;
    overflow-wrap: anywhere;
  }

  .topic {
    margin: 0 0 0.3rem;
    font-size: 1.25rem;
    font-weight: 600;
    line-height: 1.3;
  }

  .question {
    color: var(--accent);
    font-weight: 600;
  }

  .fold {
    margin-bottom: 0.6rem;
  }

  summary {
    font-size: 0.875rem;
    margin-bottom: 0.5rem;
  }

  .message,
  .reply {
    margin-bottom: 0.6rem;
    padding: 0.7rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
  }

  .message:focus-visible {
    outline: 3px solid var(--accent);
  }

  .user,
  .system {
    background: var(--sunken);
    border-color: transparent;
  }

  .judged {
    border: 2px solid var(--accent);

    > .speaker {
      color: var(--accent);
    }
  }

  .message.judged {
    font-size: 1.05rem;
  }

  /* Side by side where there is room, and else one above the other. */
  .replies {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
    column-gap: 0.6rem;
  }

  .target {
    border-style: dashed;
    border-color: var(--control-line);
  }
</style>
