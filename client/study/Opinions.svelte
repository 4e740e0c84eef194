<script lang="ts">
  /** Answers side by side, each with its note or rationale. */
  let { opinions }: { opinions: { who: string; says: string; why?: string | null }[] } = $props();
</script>

<dl>
  {#each opinions as { who, says, why }, index (index)}
    <div>
      <dt class="muted">{who}</dt>
      <dd>
        <strong>{says}</strong>{#if why}<p>{why}</p>{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr));
    gap: 0.6rem 1rem;
    margin: 0 0 0.75rem;
  }
  div {
    border-left: 3px solid var(--line);
    padding-left: 0.6rem;
  }
  dd,
  p {
    margin: 0;
  }
  p {
    font-size: 0.875rem;
    white-space: pre-line;
  }
</style>
