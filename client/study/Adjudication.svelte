<script lang="ts">
  import type { Dispute } from '../../server/study/adjudication.js';
  import { api } from '../shared/api.js';
  import Conversation from '../shared/Conversation.svelte';
  import Loading from '../shared/Loading.svelte';
  import Problem from '../shared/Problem.svelte';
  import { Action, Resource } from '../shared/resource.svelte.js';
  import { count, titleOf, type TaskView } from '../shared/words.js';
  import Opinions from './Opinions.svelte';
  import Paged from './Paged.svelte';
  import RulingForm from './RulingForm.svelte';

  let { task }: { task: TaskView } = $props();

  /** A card keeps its place while the page is open, so that a second click never lands on another item. */
  const places: Record<string, number> = {};
  let nextPlace = 0;
  const disputes = new Resource(async () => {
    const all = await api<Dispute[]>('GET', 'disputes');
    for (const { item } of all) places[item] ??= nextPlace++;
    return all.sort((a, b) => places[a.item] - places[b.item]);
  });
  const asking = new Action();

  function askOneMore(item: string): Promise<void> {
    return asking.run(async () => {
      await api('POST', `disputes/${item}/one-more`);
      await disputes.load();
    });
  }
</script>

<Loading resource={disputes}>
  {#snippet children(all)}
    {const open = (kind: Dispute['kind']) =>
      all.filter((dispute) => dispute.kind === kind && !dispute.ruling).length}
    {#if all.length === 0}
      <p class="card">
        People don't differ on any item so far. Come back when more labels are in, or <a href="#/report">
          read the report
        </a>.
      </p>
    {:else}
      <p role="status">
        {count(open('tie'), 'tie')} and {count(open('split'), 'split')} open; {all.filter(
          ({ ruling }) => ruling,
        ).length} settled.
      </p>
      <p class="muted">
        A tie has no reference until you settle it; a split has its majority. Your ruling changes the
        reference, never the agreement between people. Verdicts and names are hidden here.
      </p>
      <Problem error={asking.error} />
      <Paged entries={all} keyOf={({ item }) => item}>
        {#snippet children({ item, text, kind, labels, waiting, needsColleague, flags, ruling })}
          <p>
            <span class="tag">{ruling ? 'settled' : kind}</span>
            {#if waiting}<span class="tag">waiting for another label</span>{/if}
          </p>
          <Conversation {task} {text} />
          <Opinions
            opinions={[
              ...labels.map(({ label, note }) => ({
                who: 'One person says',
                says: titleOf(task, label),
                why: note,
              })),
              ...flags.map((why) => ({ who: 'One person says', says: 'It is broken', why })),
            ]}
          />
          <RulingForm {task} {item} {ruling} verb="Settle" onchange={disputes.load}>
            {#if !waiting && !needsColleague}<button type="button" onclick={() => askOneMore(item)}>
                Ask one more annotator
              </button>{/if}
          </RulingForm>
          {#if !ruling && (waiting || needsColleague)}
            <p class="muted" role="status">
              {#if waiting}It goes to the next person who hasn't answered it.
              {:else}It is open for another label, which takes someone who isn't labeling yet. Settle it, or <a
                  href="#/overview"
                >
                  add a colleague
                </a>.{/if}
            </p>
          {/if}
        {/snippet}
      </Paged>
    {/if}
  {/snippet}
</Loading>
