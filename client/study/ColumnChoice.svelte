<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import type { Upload } from '../../server/actions/import-upload.js';
  import type { TableOutline } from '../../server/formats/responses/outline.js';
  import { bringIntoView } from '../shared/in-view.js';
  import Problem from '../shared/Problem.svelte';
  import type { TaskView } from '../shared/words.js';

  interface Props {
    task: TaskView;
    table: TableOutline;
    busy: boolean;
    onimport: (choices: Pick<Upload, 'columns' | 'map'>) => void;
    oncancel: () => void;
  }
  let { task, table, busy, onimport, oncancel }: Props = $props();

  const TITLES: Record<string, string> = {
    prompt: 'The prompt',
    response: 'The response',
    messages: 'The whole dialogue, as a list of messages',
    a: 'The reply A',
    b: 'The reply B',
    model_a: 'The name of A’s model',
    model_b: 'The name of B’s model',
    swapped: 'The judge’s verdicts with B shown first',
    swapped_by_place: 'The same, where A means the reply shown first',
    model: 'The model’s name',
    topic: 'The topic',
    category: 'The category',
    direction: 'The direction: for or against',
    rationale: 'The judge’s rationale',
    id: 'The id, or part of it',
    judge: 'A judge’s verdicts',
    human: 'A person’s labels',
    rater: 'The name of who gave the row’s label',
    label: 'The row’s label',
    reference: 'The reference labels',
    target: 'The target answer',
  };
  const OF_LABELS = ['judge', 'swapped', 'swapped_by_place', 'human', 'label', 'reference'];
  const MAY_REPEAT = ['prompt', 'id', 'judge', 'swapped', 'swapped_by_place', 'human'];

  /** Each column's role, or nothing. */
  const roles = $state(untrack(() => table.columns.map(({ role }) => role ?? '')));
  /** The label that each strange answer means. Nothing makes it a missing answer. */
  const meanings = new SvelteMap<string, string>();
  let problem = $state<string>();

  const strange = $derived(
    table.columns
      .flatMap(({ strangeAnswers }, index) => (OF_LABELS.includes(roles[index]) ? strangeAnswers : []))
      .filter((answer, index, all) => all.indexOf(answer) === index),
  );
  const nameRole = (role: string): string => TITLES[role] ?? role;

  function findProblem(): string | undefined {
    const inDialogue = roles.includes('messages') ? ['prompt', 'response'] : [];
    const missing = table.needed.find((role) => ![...roles, ...inDialogue].includes(role));
    if (missing) return `Choose the column that holds the ${nameRole(missing).replace('The ', '')}.`;
    const repeated = roles.find(
      (role, index) => role && !MAY_REPEAT.includes(role) && roles.indexOf(role) < index,
    );
    if (repeated) return `Only one column can hold “${nameRole(repeated)}”.`;
    const unexplained = strange.find((answer) => !meanings.has(answer));
    return unexplained && `Choose what “${unexplained}” means.`;
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    problem = findProblem();
    if (problem) return;
    onimport({
      columns: table.columns.flatMap(({ name }, index) => (roles[index] ? [[roles[index], name]] : [])),
      map: [...meanings].filter(([answer]) => strange.includes(answer)),
    });
  }
</script>

<form onsubmit={submit} onchange={() => (problem = undefined)} {@attach bringIntoView}>
  <fieldset>
    <legend>This is a table. What does each column hold?</legend>
    <div>
      {#each table.columns as { name, example }, index (index)}
        <label class="field">
          <span><strong>{name}</strong> <span class="muted">{example}</span></span>
          <select bind:value={roles[index]}>
            <option value="">Another field, hidden from people</option>
            {#each table.roles as role (role)}<option value={role}>{nameRole(role)}</option>{/each}
          </select>
        </label>
      {/each}
    </div>
  </fieldset>
  {#if strange.length > 0}
    <fieldset>
      <legend>What do these answers mean in the task “{task.title}”?</legend>
      <div>
        {#each strange as answer (answer)}
          <label class="field">
            “{answer}” means
            <select
              bind:value={() => meanings.get(answer) ?? null, (label) => meanings.set(answer, label ?? '')}
            >
              <option value={null} disabled>Choose…</option>
              {#each table.labels as { name, title } (name)}<option value={name}>{title}</option>{/each}
              <option value="">No answer</option>
            </select>
          </label>
        {/each}
      </div>
    </fieldset>
  {/if}
  <Problem error={problem} />
  <div class="row">
    <button class="primary" disabled={busy}>{busy ? 'Importing…' : 'Import the table'}</button>
    <button type="button" onclick={oncancel}>Cancel</button>
    <span class="muted">An import can't be undone.</span>
  </div>
</form>

<style>
  fieldset div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(18rem, 100%), 1fr));
    gap: 0.6rem 1rem;
    margin: 0.4rem 0 1rem;
  }
  label > span {
    overflow: hidden;
    white-space: nowrap;
    text-overflow: ellipsis;
  }
</style>
