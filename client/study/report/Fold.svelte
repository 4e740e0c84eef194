<!-- A section that opens on demand. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, id, children }: { title: string; id?: string; children: Snippet } = $props();
  let open = $state(false);
</script>

<details {id} bind:open>
  <summary><h3>{title}</h3></summary>
  {#if open}{@render children()}{/if}
</details>

<style>
  details {
    padding-block: 0.35rem;
    border-top: 1px solid var(--line);
  }
  [open] summary {
    margin-bottom: 0.6rem;
  }
  h3 {
    display: inline;
    font-size: 0.925rem;
    font-weight: 500;
    color: var(--text);
  }
</style>
