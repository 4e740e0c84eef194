<!-- The link or button that takes a step. -->
<script lang="ts">
  import type { Where } from '../../../server/core/fields.js';
  import type { Step, Target } from '../../../server/core/step.js';
  import { download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { withQuery, whereText, route } from '../../shared/page-route.js';
  import VisitLink from '../../shared/VisitLink.svelte';
  import RunButton from '../judges/RunButton.svelte';
  import DrawButton from './DrawButton.svelte';

  let { step, target, isMain = false }: { step: Step; target: Target; isMain?: boolean } = $props();
  const { action, button } = $derived(step);
  const saving = new Action();

  function saveBundle({ judge, where }: { judge?: string; where?: Where }): Promise<void> {
    const path = withQuery('report/bundle', { task: target.task, judge, where: whereText(where) });
    return saving.run(() => download(path, 'judgecheck-report.zip'));
  }
</script>

{#if step.rerun}
  {const { judge: name, retryFailed } = $derived(step.rerun)}
  <RunButton
    task={target.task}
    request={{ judge: { name }, on: 'sample', retryFailed }}
    title={retryFailed ? 'Retry them' : `Run ${name}`}
    {isMain}
  />
{:else if action?.kind === 'draw'}
  {const { add, aim, second, where } = $derived(action)}
  <DrawButton {add} options={{ aim, second, where }} {button} {isMain} />
{:else if action?.kind === 'read errors'}
  {const { judge, where } = $derived(action)}
  <a class={['button', { primary: isMain }]} href={route.to('errors', { judge, where: whereText(where) })}>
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
