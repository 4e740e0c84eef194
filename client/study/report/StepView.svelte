<!-- A step, with the link or button that takes it. -->
<script lang="ts">
  import { commandFor, type Step, type Target } from '../../../server/core/step.js';
  import { download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { forQuestion } from '../../shared/questions.js';
  import { Action } from '../../shared/resource.svelte.js';
  import { route } from '../../shared/route.js';
  import VisitLink from '../../shared/VisitLink.svelte';
  import DrawButton from './DrawButton.svelte';

  let { step, target, isNext = false }: { step: Step; target: Target; isNext?: boolean } = $props();

  const { text, action } = $derived(step);
  const saving = new Action();

  function saveErrors(): Promise<void> {
    const path = forQuestion('exports/disagreements', { name: target.task ?? '' });
    return saving.run(() => download(path, 'errors.csv'));
  }
</script>

<div class="row">
  <p>
    {#if isNext}<strong>Next:</strong>{/if}
    {#if action?.kind === 'run'}{text}: <code>{commandFor(action, target)}</code>{:else}{text}.{/if}
  </p>
  {#if action?.kind === 'visit' && action.page !== route.page}
    <VisitLink page={action.page} />
  {:else if action?.kind === 'draw'}
    <DrawButton add={action.add} options={{ aim: action.aim, second: action.second, where: action.where }} />
  {:else if action?.kind === 'read errors'}
    <button disabled={saving.busy} onclick={saveErrors}>Download the errors</button>
  {/if}
</div>
<Problem error={saving.error} />

<style>
  .row {
    align-items: baseline;
    row-gap: 0;
  }
</style>
