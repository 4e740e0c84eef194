<script lang="ts">
  import type { Failure } from './api.js';
  import { bringIntoView } from './in-view.js';
  import VisitLink from './VisitLink.svelte';

  interface Props {
    error: Failure | string | undefined;
    /** Nobody's action caused it, so it doesn't move the page. */
    unasked?: boolean;
  }
  let { error, unasked = false }: Props = $props();

  const failure = $derived<Failure | undefined>(typeof error === 'string' ? { message: error } : error);
</script>

{#if failure?.message}
  <div class="notice bad" role="alert" {@attach !unasked && bringIntoView}>
    <p>{failure.message}</p>
    {#if failure.step}<VisitLink step={failure.step} />{/if}
  </div>
{/if}

<style>
  p {
    white-space: pre-line;
  }
</style>
