<script lang="ts">
  import { download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Action } from '../../shared/resource.svelte.js';
  import type { TaskView } from '../../shared/words.js';

  let { task, judge }: { task: TaskView; judge: string } = $props();
  const saving = new Action();
  const harnesses = $derived({
    ...(task.unit !== 'pair' && { inspect: 'for Inspect', promptfoo: 'for promptfoo' }),
    json: 'as plain JSON',
  });
</script>

<p class="muted">
  Download this judge
  {#each Object.entries(harnesses) as [harness, title], index (harness)}
    {index > 0 ? ' · ' : ''}<button
      class="link"
      disabled={saving.busy}
      onclick={() =>
        saving.run(() =>
          download(forQuestion('judge-folder', task, { judge, harness }), `${judge}-${harness}.zip`),
        )}
    >
      {title}
    </button>
  {/each}
</p>
<Problem error={saving.error} />
