<!-- A table's first rows, with the choice of what each column holds. -->
<script lang="ts">
  import type { TableOutline, ColumnOutline } from '../../../server/formats/responses/table-outline.js';
  import { count } from '../../shared/words.js';

  interface Props {
    table: TableOutline;
    /** With their roles as they stand. */
    columns: (ColumnOutline & { role: string })[];
    onchoose: (column: string, role: string) => void;
  }

  let { table, columns, onchoose }: Props = $props();

  /** The commonest first. */
  const TITLES: Record<string, string> = {
    prompt: 'The prompt',
    response: 'The response',
    a: 'The reply A',
    b: 'The reply B',
    judge: 'A judge’s verdicts',
    rationale: 'The judge’s reasons',
    human: 'A person’s labels',
    id: 'The id, or part of it',
    model: 'The model’s name',
    model_a: 'The name of A’s model',
    model_b: 'The name of B’s model',
    category: 'The category',
    messages: 'The whole dialogue, as a list of messages',
    target: 'The target answer',
    topic: 'The topic',
    direction: 'The direction: for or against',
    swapped: 'The judge’s verdicts with B shown first',
    swapped_by_place: 'The same, where A means the reply shown first',
    rater: 'The name of who gave the row’s label',
    label: 'The row’s label',
    reference: 'The reference labels',
  };
  const roles = $derived(Object.keys(TITLES).filter((role) => table.roles.includes(role)));
</script>

<p>
  A table of {count(table.rows, 'row')}. Say what each column holds. People will see only the conversation.
</p>
<div class="columns">
  {#each columns as { name, cells, role }, index (index)}
    <div>
      <label class="field">
        <strong>{name}</strong>
        <select bind:value={() => role, (chosen) => onchoose(name, chosen)}>
          <option value="">Another field, hidden from people</option>
          {#each roles as one (one)}<option value={one}>{TITLES[one]}</option>{/each}
        </select>
      </label>
      <ul class="muted" aria-label="The first values of {name}">
        {#each cells as cell, row (row)}<li title={cell}>{cell || '–'}</li>{/each}
      </ul>
    </div>
  {/each}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(14rem, 100%), 1fr));
    gap: 0.2rem 0.8rem;
  }
  .columns > div {
    min-width: 0;
  }
  select {
    width: 100%;
    max-width: 100%;
    min-width: 0;
  }
  ul {
    list-style: none;
    padding: 0;
    margin-top: 0.2rem;
  }
  li,
  strong {
    overflow: hidden;
    white-space: nowrap;
    text-overflow: ellipsis;
  }
  li {
    border-bottom: 1px solid var(--line);
  }
</style>
