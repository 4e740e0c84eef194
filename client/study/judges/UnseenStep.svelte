<!-- The one step from a chosen version to a score that counts: on the held-out half, or on a fresh draw. -->
<script lang="ts">
  import type { PageRequest } from '../../../server/actions/judge-from-page.js';
  import type { Version } from '../../../server/report/error-sections.js';
  import { forQuestion } from '../../shared/task-questions.js';
  import { route } from '../../shared/page-route.js';
  import type { TaskView } from '../../shared/words.js';
  import DrawButton from '../report/DrawButton.svelte';
  import { work } from '../work.svelte.js';
  import { pricesFor } from './prices.js';
  import RunButton from './RunButton.svelte';

  interface Props {
    task: TaskView;
    version: Version;
    unseen: NonNullable<Version['unseen']>;
    isMain: boolean;
  }

  let { task, version, unseen, isMain }: Props = $props();
  const title = 'Score it on unseen items';
  const request = $derived<PageRequest>({
    judge: { name: version.name },
    on: 'sample',
    prices: pricesFor(version.model),
  });
  const canRun = $derived(version.model !== null || version.kind === 'panel');
</script>

{#if unseen.draw?.toDraw}
  {const { toDraw, aim } = $derived(unseen.draw)}
  <DrawButton
    add={toDraw}
    options={{ aim: aim ?? undefined }}
    button={title}
    {isMain}
    ondrawn={canRun ? () => work.start(forQuestion('model-work', task), request) : undefined}
  >
    <p>
      Every labelled item has been seen, so {version.name} needs fresh ones, which people then label.
      {#if canRun}It is run on them at once, at about the cost of its run on the tuning items.{/if}
    </p>
  </DrawButton>
{:else if unseen.draw}
  <a class="button" href={route.to('logs')}>No unseen item is left: add a new run</a>
{:else if unseen.unjudged > 0 && canRun}
  <RunButton task={task.name} {title} {request} {isMain} />
{:else}
  <a class={['button', { primary: isMain }]} href={route.to('report', { judge: version.name })}>
    See its score on unseen items
  </a>
{/if}
