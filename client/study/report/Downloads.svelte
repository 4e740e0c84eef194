<script lang="ts">
  import { download } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { forQuestion } from '../../shared/task-questions.js';
  import { Action } from '../../shared/resource.svelte.js';
  import { withQuery } from '../../shared/page-route.js';
  import type { TaskView } from '../../shared/words.js';

  let { task, judge, where }: { task: TaskView; judge?: string; where?: string } = $props();

  const action = new Action();
  let withText = $state(false);
  const save = (path: string, name: string) => () =>
    action.run(() => download(forQuestion(path, task), name));
</script>

<div class="row">
  <button
    disabled={action.busy}
    onclick={save(withQuery('report/bundle', { text: withText, judge, where }), 'judgecheck-report.zip')}
  >
    {action.busy ? 'Preparing…' : 'Download the paper bundle'}
  </button>
  <button
    disabled={action.busy}
    onclick={save(withQuery('report/release', { text: withText, judge }), 'judgecheck-release.zip')}
  >
    A data set to publish
  </button>
  <button disabled={action.busy} onclick={save(withQuery('exports/items', { judge }), 'items.csv')}>
    Items as CSV
  </button>
  <button disabled={action.busy} onclick={save('exports/labels', 'labels.csv')}>Labels as CSV</button>

  <label class="choice muted">
    <input type="checkbox" bind:checked={withText} /> Put the items' text in the bundle and the data set
  </label>
</div>
<Problem error={action.error} />
