<script lang="ts">
  import type { ImportResult } from '../../server/actions/import-logs.js';
  import { api } from '../shared/api.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { count } from '../shared/words.js';

  let { onchange }: { onchange: () => Promise<void> } = $props();

  const MOST_SHOWN = 20;
  const action = new Action();
  let result = $state.raw<ImportResult>();

  function upload(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = event.currentTarget;
    const body = new FormData();
    for (const input of form.querySelectorAll('input')) {
      for (const file of input.files ?? []) {
        // A run folder also holds plots and settings that aren't needed.
        if (!input.webkitdirectory || /\.(jsonl?|ndjson|eval)$/i.test(file.name))
          body.append(input.name, file, file.webkitRelativePath || file.name);
      }
    }
    result = undefined;
    void action.run(async () => {
      if (!body.has('logs')) throw new Error('Choose a folder or files with logs first.');
      result = await api<ImportResult>('POST', 'logs', body);
      form.reset();
      await onchange();
    });
  }
</script>

<form onsubmit={upload}>
  <div class="row">
    <label class="field">A folder of runs <input type="file" name="logs" webkitdirectory /></label>
    <label class="field">Or log files <input type="file" name="logs" multiple /></label>
    <label class="field">Topics file, for categories (optional) <input type="file" name="topics" /></label>
  </div>
  <p><button disabled={action.busy}>{action.busy ? 'Importing…' : 'Import'}</button></p>
</form>
<Problem error={action.error} />
<div aria-live="polite">
  {#if result}
    {const remarks = $derived([
      ...result.notices,
      ...result.skipped.map(({ where, reason }) => `${where}: ${reason}`),
    ])}
    <div class={['notice', remarks.length > 0 ? 'caution' : 'good']}>
      <p>
        Read {count(result.conversations, 'conversation')} with {count(result.turns, 'turn')}; {result.added} new.
      </p>
      {#if remarks.length > 0}
        <ul>
          {#each remarks.slice(0, MOST_SHOWN) as remark, index (index)}<li>{remark}</li>{/each}
          {#if remarks.length > MOST_SHOWN}<li>and {remarks.length - MOST_SHOWN} more</li>{/if}
        </ul>
      {/if}
    </div>
  {/if}
</div>
