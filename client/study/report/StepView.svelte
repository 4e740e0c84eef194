<script lang="ts">
  import { type Step, type Target, commandFor } from '../../../server/core/step.js';
  import StepButton from './StepButton.svelte';

  let { step, target, isNext = false }: { step: Step; target: Target; isNext?: boolean } = $props();
  const { text, action } = $derived(step);
</script>

<div class="row">
  <p class="grow">
    {#if isNext}<strong>Next:</strong>{/if}
    {#if action?.kind === 'run'}{text}: <code>{commandFor(action, target)}</code>{:else}{text}.{/if}
  </p>
  <StepButton {step} {target} isMain={isNext} />
</div>

<style>
  .row {
    align-items: center;
  }
  p {
    margin: 0;
  }
</style>
