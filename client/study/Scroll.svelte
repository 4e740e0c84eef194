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
    /* A shade at the right edge says that there is more. At the end, a cover that scrolls along hides it. */
    background:
      linear-gradient(to left, var(--card) 50%, transparent) right / 3rem 100% no-repeat local,
      linear-gradient(to left, color-mix(in srgb, var(--control-line) 55%, transparent), transparent) right /
        0.7rem 100% no-repeat;
  }
</style>
