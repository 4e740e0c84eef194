<script lang="ts">
  import type { Dispute } from '../../server/study/adjudication.js';
  import { api } from '../shared/api.js';
  import Loading from '../shared/Loading.svelte';
  import { questionsIn } from '../shared/task-questions.js';
  import { Resource } from '../shared/resource.svelte.js';
  import { count, taskRules, type TaskView } from '../shared/words.js';
  import DisputeCard from './DisputeCard.svelte';
  import Paged from './Paged.svelte';

  let { task }: { task: TaskView } = $props();
  const { takesScores, leeway, referenceName } = $derived(taskRules(task));

  const order = $derived(questionsIn(task).map(({ name }) => name));

  /** A card stays where it is while the page is open, so that a second click never lands on another item. */
  const indexes: Record<string, number> = {};
  let nextIndex = 0;
  const disputes = new Resource(async () => {
    const all = await api<Dispute[]>('GET', 'disputes');
    for (const { item } of all) indexes[item] ??= nextIndex++;
    return all.sort(
      (a, b) => indexes[a.item] - indexes[b.item] || order.indexOf(a.task) - order.indexOf(b.task),
    );
  });

  function describeOpen(all: Dispute[]): string {
    const open = all.filter(({ ruling }) => !ruling);
    const splitVotes = open.filter(({ kind }) => kind === 'tie').length;
    const others = open.length - splitVotes;
    if (splitVotes === 0) return count(others, 'disagreement');
    if (others === 0) return count(splitVotes, 'split vote');
    return `${count(splitVotes, 'split vote')} and ${count(others, 'other disagreement')}`;
  }

  function byItem(all: Dispute[]): Dispute[][] {
    const cards: Record<string, Dispute[]> = {};
    for (const dispute of all) (cards[dispute.item] ??= []).push(dispute);
    return Object.values(cards);
  }
</script>

<Loading resource={disputes}>
  {#snippet children(all)}
    {#if all.length === 0}
      <p class="card">
        People don't differ{leeway && !task.also ? ` by more than ${leeway}` : ''} on any item so far. Come back
        when more labels are in, or <a href="#/report"> read the report </a>.
      </p>
    {:else}
      <p role="status">
        {describeOpen(all)} open; {all.filter(({ ruling }) => ruling).length} settled.
      </p>
      <p class="muted">
        {#if task.also}Each item shows only the questions that people differ on.
        {:else if takesScores}Until you settle one, its reference is the {referenceName}.
        {:else}A split vote has no reference until you settle it; any other item has its {referenceName}.{/if}
        {#if leeway && !task.also}Answers within {leeway} of each other count as agreeing.{/if} Your ruling changes
        the reference, never the agreement between people. Verdicts and names are hidden here.
      </p>
      <Paged
        entries={byItem(all)}
        toKey={([{ item }]) => item}
        isOpen={(own) => own.some(({ ruling }) => !ruling)}
      >
        {#snippet children(own)}<DisputeCard {task} disputes={own} onchange={disputes.load} />{/snippet}
      </Paged>
    {/if}
  {/snippet}
</Loading>
