<script lang="ts">
  import { untrack } from 'svelte';
  import type { WaitingUpload } from '../../../server/http/setup-routes.js';
  import type { Briefing } from '../../../server/study/briefing.js';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import { api } from '../../shared/api.js';
  import Loading from '../../shared/Loading.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Resource, Action } from '../../shared/resource.svelte.js';
  import { count } from '../../shared/words.js';
  import { work } from '../work.svelte.js';
  import DropZone from './DropZone.svelte';
  import UploadSteps from './UploadSteps.svelte';

  interface Props {
    briefing: Briefing;
    progress: StudyProgress;
    onchange: () => Promise<void>;
  }

  let { briefing, progress, onchange }: Props = $props();
  const waiting = new Resource(() => api<{ upload: WaitingUpload | null }>('GET', 'upload'));
  const removing = new Action();

  $effect(() => {
    if (work.ended > 0) void untrack(waiting.load);
  });

  async function remove(): Promise<void> {
    await api('DELETE', 'upload');
    await waiting.load();
  }
</script>

{#if briefing.demo}
  <p class="card">
    The demo takes no logs, so that it never mixes with real data. For a study of your own, start
    <code>judgecheck serve --study my-study.db</code>.
  </p>
{:else if !work.isRunning}
  <Loading resource={waiting}>
    {#snippet children({ upload })}
      {#if upload}
        {#key upload.id}
          <UploadSteps {upload} {briefing} {progress} {onchange} oncancel={() => removing.run(remove)} />
        {/key}
        <Problem error={removing.error} />
      {:else}
        <section class="card">
          <h2>
            {progress.conversations > 0 ? 'Add more logs, or a new run' : 'Add what your judge has scored'}
          </h2>
          <p>
            {#if progress.conversations > 0}This run holds {count(
                progress.conversations,
                'conversation',
              )}.{/if}
            A spreadsheet with a prompt, a response and a verdict in each row will do, as will the logs of APE,
            Inspect, promptfoo and other tools. You see them before anything is stored.
          </p>
          <DropZone onsent={waiting.load} />
        </section>
      {/if}
    {/snippet}
  </Loading>
{/if}
