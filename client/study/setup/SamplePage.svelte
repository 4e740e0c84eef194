<script lang="ts">
  import type { Where } from '../../../server/core/fields.js';
  import type { Briefing } from '../../../server/study/briefing.js';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import type { SampleSettings } from '../../../server/study/sampling/stored-sample.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import { Resource } from '../../shared/resource.svelte.js';
  import type { Grid } from '../drawn.js';
  import DrawForm from './DrawForm.svelte';

  interface Props {
    briefing: Briefing;
    progress: StudyProgress;
    onchange: () => Promise<void>;
  }

  let { briefing, progress, onchange }: Props = $props();
  const stored = new Resource(async () => {
    const [shown, fields] = await Promise.all([
      api<{ sample: Grid | null; usual: SampleSettings }>('GET', 'sample'),
      api<Where>('GET', 'fields'),
    ]);
    return { ...shown, fields };
  });
</script>

<section class="card">
  <h2>{progress.sample ? 'Grow the sample' : 'Draw the sample'}</h2>
  <p>
    People label a random sample, with as many items of each verdict, so that rare errors show. The figures
    are then weighted back to the whole run.
  </p>
  <Loading resource={stored}>
    {#snippet children({ sample, usual, fields })}
      <DrawForm
        {sample}
        {usual}
        {fields}
        task={briefing.task}
        {progress}
        ondrawn={async () => void (await Promise.all([stored.load(), onchange()]))}
      />
    {/snippet}
  </Loading>
</section>
