<!-- The outline and the search of a long transcript. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { BlindText } from '../../../server/study/blind.js';
  import { formatted } from '../comfort.svelte.js';
  import { findMatches, highlight, reveal } from './search.js';
  import { describeCall, glimpse, reportsError } from './tools.js';

  interface Props {
    messages: (BlindText['messages'][number] & { speaker: string })[];
    transcript: HTMLElement;
    keys: boolean;
  }
  let { messages, transcript, keys }: Props = $props();

  let field: HTMLInputElement;
  let outline = $state<HTMLElement>();
  let isOutlined = $state(false);
  let query = $state('');
  let matches = $state.raw<Range[]>([]);
  let current = $state(0);
  const foundIn = $derived(
    matches.at(current)?.endContainer.parentElement?.closest('.message, .reply')?.querySelector('.speaker')
      ?.textContent,
  );
  /** The line of the outline that was chosen last. */
  let chosen = 0;

  export function startSearch(): void {
    field.focus({ preventScroll: true });
    field.select();
  }

  export async function toggleOutline(): Promise<void> {
    isOutlined = !isOutlined;
    await tick();
    focusLine(chosen);
  }

  /** Left to itself, the browser would centre the line, and pass over some on the way. */
  function focusLine(index: number): void {
    const line = outline?.querySelectorAll('button')[index];
    line?.focus({ preventScroll: true });
    line?.scrollIntoView({ block: 'nearest' });
  }

  function goTo(index: number): void {
    matches = findMatches(transcript, query);
    current = (index + matches.length) % (matches.length || 1);
    highlight('match', matches);
    highlight('current', matches.slice(current, current + 1));
    if (matches.length > 0) reveal(matches[current]);
  }

  function onSearchKey(event: KeyboardEvent): void {
    if (event.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    // The field is gone from under this key by the time that the page hears of it.
    event.stopPropagation();
    if (event.key === 'Escape') field.blur();
    else goTo(current + (event.shiftKey ? -1 : 1));
  }

  async function jumpTo(index: number): Promise<void> {
    [chosen, isOutlined] = [index, false];
    await tick();
    const message = transcript.querySelectorAll<HTMLElement>('.message')[index];
    for (const fold of message.querySelectorAll('details')) fold.open = true;
    reveal(message);
    message.focus({ preventScroll: true });
  }

  function onOutlineKey(event: KeyboardEvent, index: number): void {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 6, PageUp: -6 }[event.key];
    if (by === undefined && event.key !== 'Escape') return;
    event.preventDefault();
    event.stopPropagation();
    if (by === undefined) isOutlined = false;
    else focusLine(Math.max(0, Math.min(messages.length - 1, index + by)));
  }

  // The other view has other text nodes.
  $effect(() => {
    void formatted.on;
    return () => (['match', 'current'] as const).forEach((name) => highlight(name, []));
  });
</script>

<div class="finder">
  <div class="bar">
    <button class="quiet" aria-expanded={isOutlined} onclick={toggleOutline}>
      Outline {#if keys}<kbd aria-hidden="true">O</kbd>{/if}
    </button>
    <input
      type="search"
      aria-label="Search the transcript"
      placeholder={keys ? 'Search ( / )' : 'Search'}
      bind:this={field}
      bind:value={() => query, (typed) => ((query = typed), goTo(0))}
      onkeydown={onSearchKey}
    />
    <span class="muted" role="status">
      {#if query.trim()}{matches.length > 0 ? `${current + 1} of ${matches.length}` : 'No match'}{/if}
    </span>
    {#if matches.length > 1}
      <button class="quiet" aria-label="Previous match" onclick={() => goTo(current - 1)}>↑</button>
      <button class="quiet" aria-label="Next match" onclick={() => goTo(current + 1)}>↓</button>
    {/if}
  </div>
  {#if foundIn}<p class="muted">Found in: {foundIn}</p>{/if}
  {#if isOutlined}
    <ol aria-label="Outline" bind:this={outline}>
      {#each messages as { speaker, content, tools = [] }, index (index)}
        <li>
          <button onclick={() => jumpTo(index)} onkeydown={(event) => onOutlineKey(event, index)}>
            <strong>{speaker.replace('Assistant · ', '')}</strong>
            {#if tools.some(reportsError)}<span class="tag">error</span>{/if}
            <bdi>{[...tools.map(describeCall), glimpse(content)].filter(Boolean).join(' · ')}</bdi>
          </button>
        </li>
      {/each}
    </ol>
  {/if}
</div>

<style>
  .finder {
    position: sticky;
    top: 0;
    z-index: 1;
    margin-bottom: 0.5rem;
    padding: 0.3rem 0;
    background: var(--page);
  }

  :global(.card) .finder {
    background: var(--card);
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    white-space: nowrap;
  }

  p {
    margin: 0.1rem 0.5rem 0;
  }

  input {
    flex: 1;
    min-width: 0;
  }

  ol {
    max-height: 45dvh;
    margin: 0.3rem 0 0;
    padding: 0.3rem;
    overflow-y: auto;
    list-style: none;
    border: 1px solid var(--control-line);
    border-radius: var(--radius);
    background: var(--card);
  }

  li button {
    width: 100%;
    padding: 0.2rem 0.4rem;
    border: 0;
    font-size: 0.85rem;
    text-align: start;
    outline-offset: -2px;
  }

  strong {
    white-space: nowrap;
  }

  bdi {
    overflow-wrap: anywhere;
  }

  .tag {
    background: var(--bad-wash);
    color: var(--bad);
  }

  :global(::highlight(match)) {
    background: #ffe58a;
    color: #000;
  }

  :global(::highlight(current)) {
    background: #ff9f43;
    color: #000;
  }
</style>
