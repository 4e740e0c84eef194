<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, children }: { label: string; children: Snippet } = $props();
</script>

<!-- What scrolls sideways on a phone must be reachable by keyboard too. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div role="group" aria-label={label} tabindex="0">{@render children()}</div>

<style>
  div {
    position: relative;
    overflow-x: auto;
    margin-bottom: 0.6rem;
  }
</style>
