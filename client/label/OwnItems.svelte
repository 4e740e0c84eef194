<!-- The items that this person has answered, latest first, to go back to. -->
<script lang="ts">
  import Cover from '../shared/Cover.svelte';
  import { glimpse } from '../shared/transcript/tools.js';
  import type { TaskView } from '../shared/words.js';
  import { BLANK, describeAnswer } from './given-answer.js';
  import type { Queue } from './queue.svelte.js';

  let { task, queue, onchoose }: { task: TaskView; queue: Queue; onchoose: (item: string) => void } =
    $props();

  const AT_A_TIME = 20;
  let shown = $state(AT_A_TIME);
  const latest = $derived(queue.done.map((item, index) => ({ item, number: index + 1 })).reverse());
</script>

<ol>
  {#each latest.slice(0, shown) as { item, number }, index (item)}
    {const answer = $derived(queue.answers.given.get(item) ?? BLANK)}
    <li>
      <button data-first={index === 0 || undefined} onclick={() => onchoose(item)}>
        {number}. {describeAnswer(task, answer)}
      </button>
      {#await queue.read(item) then text}
        <Cover {text} compact>
          <bdi class="muted">{glimpse(text.replies?.[0] ?? text.messages.at(-1)?.content ?? '', 100)}</bdi>
          {#if answer.note}<span>Your note: <bdi>{glimpse(answer.note, 100)}</bdi></span>{/if}
        </Cover>
      {:catch}
        <span class="muted">Its text needs the server.</span>
      {/await}
    </li>
  {/each}
</ol>
{#if shown < latest.length}<button onclick={() => (shown += AT_A_TIME)}>Show earlier ones</button>{/if}

<style>
  ol {
    padding: 0;
    list-style: none;
  }

  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2rem 0.6rem;
    padding: 0.35rem 0;
    border-bottom: 1px solid var(--line);
  }
</style>
