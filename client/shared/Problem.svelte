<script lang="ts">
  let { error }: { error: string | undefined } = $props();
</script>

{#if error}<p class="notice bad" role="alert">{error}</p>{/if}

<style>
  p {
    white-space: pre-line;
  }
</style>
