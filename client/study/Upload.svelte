<script lang="ts">
  import type { ImportResult } from '../../server/actions/import-logs.js';
  import type { Upload, UploadResult } from '../../server/actions/import-upload.js';
  import type { TableOutline } from '../../server/formats/responses/outline.js';
  import { api } from '../shared/api.js';
  import { bringIntoView } from '../shared/in-view.js';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { count, type TaskView } from '../shared/words.js';
  import ColumnChoice from './ColumnChoice.svelte';

  let { task, onchange }: { task: TaskView; onchange: () => Promise<void> } = $props();

  const MOST_SHOWN = 20;
  const action = new Action<ImportResult<string> | undefined>();
  const { result } = $derived(action);
  let form: HTMLFormElement;
  /** The chosen file is a table, whose columns are being chosen. */
  let table = $state.raw<TableOutline>();

  function chosenFiles(): FormData {
    const body = new FormData();
    for (const input of form.querySelectorAll('input')) {
      for (const file of input.files ?? []) {
        // A run folder also holds plots and settings that aren't needed.
        if (!input.webkitdirectory || /\.(jsonl?|ndjson|eval)$/i.test(file.name))
          body.append(input.name, file, file.webkitRelativePath || file.name);
      }
    }
    const logs = body.getAll('logs').filter((entry) => entry instanceof File);
    if (logs.length === 0) throw new Error('Choose a folder or files with logs first.');
    if (logs.length > 1 && logs.some(({ name }) => /\.(csv|tsv|xlsx)$/i.test(name)))
      throw new Error('Upload a table on its own, so that you can choose its columns.');
    return body;
  }

  async function send(choices: Partial<Upload>): Promise<ImportResult<string> | undefined> {
    const body = chosenFiles();
    body.append('choices', JSON.stringify(choices));
    const reply = await api<UploadResult>('POST', 'logs', body);
    table = 'table' in reply ? reply.table : undefined;
    if ('table' in reply) return undefined;
    form.reset();
    await onchange();
    return reply;
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(() => send({ askColumns: true }));
  }

  function startOver(): void {
    table = undefined;
    action.clear();
  }
</script>

<form bind:this={form} onsubmit={submit} onchange={startOver}>
  <div class="row">
    <label class="field">A folder of runs <input type="file" name="logs" webkitdirectory /></label>
    <label class="field">Or log files, or one table <input type="file" name="logs" multiple /></label>
    <label class="field">Topics file, for categories (optional) <input type="file" name="topics" /></label>
  </div>
  {#if !table}
    <p>
      <button disabled={action.busy}>{action.busy ? 'Importing…' : 'Import'}</button>
      <span class="muted">An import can't be undone.</span>
    </p>
  {/if}
</form>
{#if table}
  <ColumnChoice
    {task}
    {table}
    busy={action.busy}
    onimport={(choices) => action.run(() => send(choices))}
    oncancel={startOver}
  />
{/if}
<Problem error={action.error} />
<div aria-live="polite">
  {#if result}
    {const remarks = $derived([
      ...result.notices,
      ...result.skipped.map(({ where, reason }) => `${where}: ${reason}`),
    ])}
    <div class={['notice', remarks.length > 0 ? 'caution' : 'good']} {@attach bringIntoView}>
      <p>
        Read {count(result.conversations, 'conversation')} with {result.pairs > 0 && result.turns === 0
          ? `${count(result.pairs, 'pair')} of replies`
          : count(result.turns, 'turn')}; {result.added} new.
        {#if result.addedCategories > 0}
          Added a category to {count(result.addedCategories, 'earlier conversation')}.
        {/if}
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
