<script lang="ts" generics="Entry">
  import type { Snippet } from 'svelte';

  interface Props {
    entries: Entry[];
    keyOf: (entry: Entry, index: number) => unknown;
    children: Snippet<[Entry]>;
  }
  let { entries, keyOf, children }: Props = $props();

  const PAGE = 20;
  let shown = $state(PAGE);
</script>

{#each entries.slice(0, shown) as entry, index (keyOf(entry, index))}
  <article class="card">{@render children(entry)}</article>
{/each}
{#if entries.length > shown}
  <p><button onclick={() => (shown += PAGE)}>Show more ({entries.length - shown} left)</button></p>
{/if}
