<!-- From files that wait on the server to their import. The choices outlive a reload. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { UploadOutline } from '../../../server/actions/import-upload.js';
  import { labelKey } from '../../../server/core/text.js';
  import type { FoundAnswer } from '../../../server/formats/answer-tally.js';
  import type { WaitingUpload } from '../../../server/http/setup-routes.js';
  import type { Briefing } from '../../../server/study/briefing.js';
  import type { QuestionOffer } from '../../../server/study/choosing.js';
  import type { StudyProgress } from '../../../server/study/progress.js';
  import { api } from '../../shared/api.js';
  import { Drafts } from '../../shared/drafts.svelte.js';
  import Loading from '../../shared/Loading.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Action, Resource } from '../../shared/resource.svelte.js';
  import { count } from '../../shared/words.js';
  import Opinions from '../Opinions.svelte';
  import { work } from '../work.svelte.js';
  import ColumnChoice from './ColumnChoice.svelte';
  import LogPreview from './LogPreview.svelte';
  import Meanings from './Meanings.svelte';
  import QuestionPicker from './QuestionPicker.svelte';

  interface Props {
    upload: WaitingUpload;
    briefing: Briefing;
    progress: StudyProgress;
    onchange: () => Promise<void>;
    oncancel: () => void;
  }

  interface Choices {
    /** Empty for every sheet, and unset for the likeliest. */
    sheet?: string;
    scorer?: string;
    /** The roles that the owner has set, by column. */
    roles: Record<string, string>;
    /** By question and answer. An empty label is no answer. */
    meanings: Record<string, Record<string, string>>;
    newRun?: string | null;
  }

  let { upload, briefing, progress, onchange, oncancel }: Props = $props();
  const drafts = new Drafts<Choices>('upload', 'owner');
  /** Next month's sheet most likely has this month's columns and answers. */
  const lastImport = untrack(() => `last ${briefing.outbox}`);
  const choices = $derived(drafts.get(upload.id) ?? drafts.get(lastImport) ?? { roles: {}, meanings: {} });
  const choose = (part: Partial<Choices>): void => drafts.set(upload.id, { ...choices, ...part });
  const importing = new Action();
  const { task } = $derived(briefing);

  const offer = new Resource(() => api<QuestionOffer>('GET', 'tasks'));
  const outline = new Resource(async (): Promise<UploadOutline> => {
    const ask = (): Promise<UploadOutline> =>
      api('POST', `upload/${upload.id}/outline`, {
        sheet: choices.sheet || undefined,
        scorer: choices.scorer || undefined,
      });
    const found = await ask();
    if (!('table' in found && found.table.sheet && choices.sheet === undefined)) return found;
    choose({ sheet: found.table.sheet });
    return ask();
  });
  const table = $derived(outline.value && 'table' in outline.value ? outline.value.table : undefined);
  const logs = $derived(outline.value && 'logs' in outline.value ? outline.value.logs : undefined);
  /** Logs say which question their verdicts answer, and a table doesn't. */
  const hasQuestion = $derived(
    Boolean(offer.value?.isChosen || (logs?.judges.length && logs.answers.every(({ label }) => label))),
  );

  const columns = $derived(
    table?.columns.map((column) => {
      const role = choices.roles[column.name] ?? column.role ?? '';
      return { ...column, role: table.roles.includes(role) ? role : '' };
    }) ?? [],
  );
  const SPEAKERS: Record<string, string> = {
    prompt: 'The user says',
    response: 'The model replies',
    a: 'Reply A',
    b: 'Reply B',
  };
  const firstRow = $derived(
    Object.entries(SPEAKERS).flatMap(([wanted, who]) =>
      columns.filter(({ role }) => role === wanted).map(({ cells }) => ({ who, says: '', why: cells[0] })),
    ),
  );
  const answerColumns = $derived(columns.filter(({ role }) => table?.answerRoles.includes(role)));
  const answers = $derived(logs?.answers ?? mergeAnswers(answerColumns.flatMap((column) => column.answers)));
  const meanings = $derived(choices.meanings[task.name] ?? {});
  const scales = $derived(
    (logs
      ? [{ name: 'the verdicts', scale: logs.scale }]
      : [...answerColumns, ...columns.filter((column) => !answerColumns.includes(column) && !column.role)]
    ).flatMap(({ name, scale }) => (scale ? [{ name, scale }] : [])),
  );
  /** Once people have labelled a run, more logs are most likely next month's. */
  const newRun = $derived(
    choices.newRun === undefined && progress.sample?.labels ? freeRunName() : (choices.newRun ?? null),
  );

  function freeRunName(): string {
    const today = new Date().toLocaleDateString('sv');
    return progress.runs.includes(today) ? `${today} (${progress.runs.length + 1})` : today;
  }

  function mergeAnswers(all: FoundAnswer[]): FoundAnswer[] {
    const merged: Record<string, FoundAnswer> = Object.create(null);
    for (const answer of all) {
      const known = merged[labelKey(answer.text)];
      merged[labelKey(answer.text)] = {
        ...(known ?? answer),
        times: (known?.times ?? 0) + (answer.times ?? 0),
      };
    }
    return Object.values(merged);
  }

  function readAgain(part: Partial<Choices>): Promise<void> {
    choose(part);
    return outline.load();
  }

  async function questionChanged(): Promise<void> {
    await Promise.all([onchange(), offer.load(), outline.load()]);
  }

  function startImport(event: SubmitEvent): void {
    event.preventDefault();
    void importing.run(async () => {
      const unexplained = answers.find(({ text, label }) => label === null && !Object.hasOwn(meanings, text));
      if (unexplained) throw new Error(`Choose what “${unexplained.text}” means.`);
      await work.start(`upload/${upload.id}/import`, {
        columns: table && columns.flatMap(({ name, role }) => (role ? [[role, name]] : [])),
        map: answers.flatMap(({ text }) => (Object.hasOwn(meanings, text) ? [[text, meanings[text]]] : [])),
        sheet: choices.sheet || undefined,
        scorer: choices.scorer || undefined,
        run: newRun ?? undefined,
      });
      drafts.set(lastImport, { roles: choices.roles, meanings: choices.meanings });
    });
  }
</script>

<section class="card">
  <div class="row">
    <h2 class="grow">
      1. {upload.files.length > 2 ? count(upload.files.length, 'file') : upload.files.join(' and ')}
    </h2>
    <button onclick={oncancel}>Choose other files</button>
  </div>
  <Loading resource={outline} waiting="Reading the files to their end…" />
  {#if table}
    {#if table.sheets.length > 1}
      <div class="row">
        <label class="field">
          Sheet
          <select bind:value={() => choices.sheet ?? '', (sheet) => readAgain({ sheet })}>
            {#each table.sheets as name (name)}<option>{name}</option>{/each}
            <option value="">Every sheet with these columns</option>
          </select>
        </label>
      </div>
    {/if}
    <ColumnChoice
      {table}
      {columns}
      onchoose={(name, role) => choose({ roles: { ...choices.roles, [name]: role } })}
    />
  {:else if logs}
    <LogPreview {logs} scorer={choices.scorer ?? ''} onscorer={(scorer) => readAgain({ scorer })} />
  {/if}
</section>

{#if outline.value}
  <section class="card">
    <h2>2. What was the judge asked?</h2>
    <Loading resource={offer}>
      {#snippet children({ tasks })}
        <QuestionPicker {briefing} {tasks} isChosen={hasQuestion} {scales} onchange={questionChanged} />
      {/snippet}
    </Loading>
  </section>
{/if}

{#if outline.value && hasQuestion}
  <form class="card" onsubmit={startImport} oninput={importing.clear}>
    <h2>3. Import</h2>
    {#each answerColumns.filter(({ isText }) => isText) as { name } (name)}
      <p class="notice caution">
        “{name}” has too many different values that are no answers to this question. Check the column and the
        question.
      </p>
    {/each}
    {#if table && !answerColumns.some(({ role }) => role === 'judge')}
      <p class="notice caution">
        No column is marked as “A judge’s verdicts”, so there will be no judge to check yet.
      </p>
    {/if}
    {#if firstRow.length > 0}
      <h3>The first row, as it will be read</h3>
      <Opinions opinions={firstRow} />
    {/if}
    <Meanings
      {task}
      {answers}
      {meanings}
      onchoose={(text, label) =>
        choose({ meanings: { ...choices.meanings, [task.name]: { ...meanings, [text]: label } } })}
    />
    {#if progress.conversations > 0}
      <fieldset>
        <legend>These belong to</legend>
        <label class="choice">
          <input
            type="radio"
            name="run"
            checked={newRun !== null}
            onchange={() => choose({ newRun: freeRunName() })}
          />
          A new run, which gets its own sample and its own row in the history
        </label>
        <label class="choice">
          <input
            type="radio"
            name="run"
            checked={newRun === null}
            onchange={() => choose({ newRun: null })}
          />
          The run “{progress.run ?? progress.runs[0]}”
        </label>
      </fieldset>
      {#if newRun !== null}
        <div class="row">
          <label class="field">
            The new run's name <input
              required
              maxlength="100"
              bind:value={() => newRun, (name) => choose({ newRun: name })}
            />
          </label>
        </div>
      {/if}
    {/if}
    <Problem error={importing.error} />
    <div class="row">
      <button class="primary" disabled={importing.busy}>Import</button>
      <span class="muted">An import can't be undone.</span>
    </div>
  </form>
{/if}
