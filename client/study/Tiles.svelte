<script lang="ts">
  let { tiles }: { tiles: { name: string; value: string; detail: string }[] } = $props();
</script>

<dl>
  {#each tiles as { name, value, detail } (name)}
    <div class="card">
      <dt class="muted">{name}</dt>
      <dd><strong>{value}</strong><span class="muted">{detail}</span></dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr));
    gap: 0.75rem;
    margin: 0 0 1rem;
  }
  .card,
  dd {
    margin: 0;
  }
  .card {
    padding: 0.8rem 1rem;
  }
  span {
    white-space: pre-line;
  }
  strong {
    display: block;
    font-size: 1.6rem;
    line-height: 1.3;
    font-variant-numeric: tabular-nums;
  }
</style>
