<script lang="ts">
  import { untrack } from 'svelte';
  import type { ItemFilter } from '../../../server/study/review.js';
  import { route } from '../../shared/route.js';
  import type { TaskView } from '../../shared/words.js';
  import ItemList from './ItemList.svelte';
  import ReportView from './ReportView.svelte';

  let { task, judges }: { task: TaskView; judges: string[] } = $props();

  const { about, ...filter } = $derived(route.values);
  const judge = $derived(judges.find((name) => name === about));
  const query = $derived(new URLSearchParams(filter).toString());
  const linkTo = (items: ItemFilter): string =>
    `#/report?${new URLSearchParams({ ...(judge && { about: judge }), ...items })}`;

  /** A list that was opened from the report added a step to the history, which closing it takes back. */
  let isFromAddress = untrack(() => query !== '');
  function close(): void {
    if (query === '') return;
    if (isFromAddress) location.replace(linkTo({}));
    else history.back();
    isFromAddress = false;
  }
</script>

{#if judges.length > 1}
  <p class="judge">
    <label>
      Judge
      <select bind:value={() => judge ?? judges[0], (name) => route.keep({ about: name })}>
        {#each judges as name (name)}<option>{name}</option>{/each}
      </select>
    </label>
  </p>
{/if}
{#key judge}<ReportView {task} {judge} {linkTo} />{/key}

{#if query}
  {#key query}<ItemList {task} {query} onclose={close} />{/key}
{/if}

<style>
  /* Beside the page's heading, so that the answer and its next step fit on one screen. */
  @media (min-width: 900px) {
    .judge {
      float: right;
      margin: -3.2rem 0 0;
    }
  }
</style>
