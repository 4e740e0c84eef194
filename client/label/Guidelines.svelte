<script lang="ts">
  import type { Briefing } from '../../server/study/briefing.js';
  import Markdown from '../shared/Markdown.svelte';

  let { briefing, showChanges = false }: { briefing: Briefing; showChanges?: boolean } = $props();

  /** Of text that didn't change, only this much is kept on each side of a change. */
  const CONTEXT = 80;
  const shortened = (text: string): string =>
    text.length > 3 * CONTEXT ? `${text.slice(0, CONTEXT)} … ${text.slice(-CONTEXT)}` : text;
</script>

{#if showChanges && briefing.changes}
  <div class="notice">
    <h3>What changed</h3>
    <p class="changes">
      {#each briefing.changes as { text, change }, index (index)}
        {#if change === 'added'}<ins><span class="unseen">Added: </span>{text}</ins>
        {:else if change === 'removed'}<del><span class="unseen">Removed: </span>{text}</del>
        {:else}{shortened(text)}{/if}
      {/each}
    </p>
  </div>
{/if}
<Markdown text={briefing.guidelines.text} prose />

<style>
  .changes {
    white-space: pre-line;
    font-size: 0.9rem;
  }
  ins {
    background: var(--good-wash);
    color: var(--good);
    font-weight: 600;
  }
  del {
    color: var(--bad);
  }
</style>
