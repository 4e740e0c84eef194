<!-- The link or button that takes a step. -->
<script lang="ts">
  import type { Where } from '../../../server/core/fields.js';
  import type { Step, Target } from '../../../server/core/step.js';
  import { download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { withQuery, whereText } from '../../shared/route.js';
  import VisitLink from '../../shared/VisitLink.svelte';
  import DrawButton from './DrawButton.svelte';
  import { linkTo } from './links.js';

  let { step, target, isMain = false }: { step: Step; target: Target; isMain?: boolean } = $props();
  const { action, button } = $derived(step);
  const saving = new Action();

  function saveBundle({ judge, where }: { judge?: string; where?: Where }): Promise<void> {
    const path = withQuery('report/bundle', { task: target.task, judge, where: whereText(where) });
    return saving.run(() => download(path, 'judgecheck-report.zip'));
  }
</script>

{#if action?.kind === 'draw'}
  {const { add, aim, second, where } = $derived(action)}
  <DrawButton {add} options={{ aim, second, where }} {button} {isMain} />
{:else if action?.kind === 'read errors'}
  {const { judge, where } = $derived(action)}
  <a
    class={['button', { primary: isMain }]}
    href={linkTo({ items: { judge, where, scope: 'population', errors: true } })}
  >
    {button ?? 'Read the errors'}
  </a>
{:else if action?.kind === 'write up'}
  <button class={{ primary: isMain }} disabled={saving.busy} onclick={() => saveBundle(action)}>
    {saving.busy ? 'Preparing…' : 'Download the paper bundle'}
  </button>
  <Problem error={saving.error} />
{:else}
  <VisitLink {step} {isMain} />
{/if}
