<!-- The way to the page on which a step is taken. -->
<script lang="ts">
  import type { Step } from '../../server/core/step.js';
  import { pageTitle } from './pages.js';
  import { route } from './page-route.js';

  let { step, isMain = false }: { step: Step; isMain?: boolean } = $props();
  const { action, button } = $derived(step);
</script>

{#if action?.kind === 'visit'}
  {const href = $derived(route.to(action.page, action.view))}
  {#if action.page !== route.page || action.view}
    <a class={['button', { primary: isMain }]} {href}>{button ?? `Open ${pageTitle(action.page)}`}</a>
  {/if}
{/if}
