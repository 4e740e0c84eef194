<script lang="ts">
  import type { Failure } from './api.js';
  import { bringIntoView } from './in-view.js';
  import { route } from './route.js';
  import VisitLink from './VisitLink.svelte';

  interface Props {
    error: Failure | string | undefined;
    /** Nobody's action caused it, so it doesn't move the page. */
    unasked?: boolean;
  }
  let { error, unasked = false }: Props = $props();

  const failure = $derived<Failure | undefined>(typeof error === 'string' ? { message: error } : error);
  const action = $derived(failure?.step?.action);
</script>

{#if failure?.message}
  <div class="notice bad" role="alert" {@attach !unasked && bringIntoView}>
    <p>{failure.message}</p>
    {#if action?.kind === 'visit' && action.page !== route.page}<p><VisitLink page={action.page} /></p>{/if}
  </div>
{/if}

<style>
  p {
    white-space: pre-line;
  }
</style>
