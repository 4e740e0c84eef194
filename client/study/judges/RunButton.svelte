<!-- Starts model work, after showing what it would cost. -->
<script lang="ts">
  import type { CostEstimate } from '../../../server/actions/judge-cost.js';
  import type { PageRequest } from '../../../server/actions/judge-from-page.js';
  import { money } from '../../../server/core/usage.js';
  import { api } from '../../shared/api.js';
  import Confirm from '../../shared/Confirm.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { withQuery } from '../../shared/page-route.js';
  import { count } from '../../shared/words.js';
  import { work } from '../work.svelte.js';

  interface Props {
    /** The question's name. */
    task: string | undefined;
    request: PageRequest;
    title: string;
    isMain?: boolean;
    /** Why it can't start yet. */
    obstacle?: string | false;
    onstarted?: () => void;
  }

  let { task, request, title, isMain = false, obstacle, onstarted }: Props = $props();
  const action = new Action();
  let estimate = $state.raw<Omit<CostEstimate, 'request'>>();

  async function ask(): Promise<void> {
    if (obstacle) throw new Error(obstacle);
    estimate = await api('POST', withQuery('model-work/estimate', { task }), request);
  }

  async function start(): Promise<void> {
    await work.start(withQuery('model-work', { task }), request);
    onstarted?.();
  }
</script>

<button
  type="button"
  class={{ primary: isMain }}
  disabled={action.busy || work.isRunning}
  onclick={() => action.run(ask)}
>
  {title}
</button>
<div class="outcome">
  {#if estimate}
    {const { calls, inputTokens, cost, host } = $derived(estimate)}
    <Confirm question="{title}?" verb="Start" {action} work={start} onclose={() => (estimate = undefined)}>
      <p>
        {#if calls === 0}It takes no call to a model.
        {:else}
          It sends about {count(calls, 'call')} with {count(inputTokens, 'token')} of text to
          <strong>{host}</strong>.
          {cost === null
            ? 'Its cost is unknown, as no prices are given.'
            : `That costs roughly ${money(cost)}, and reasoning adds more.`}
          You can stop it, and nothing is paid for twice.
        {/if}
      </p>
    </Confirm>
  {:else}
    <Problem error={action.error} />
  {/if}
</div>

<style>
  .outcome {
    flex-basis: 100%;
  }
  .outcome:not(:has(:global(.notice))) {
    display: contents;
  }
</style>
