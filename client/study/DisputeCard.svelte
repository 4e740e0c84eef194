<script lang="ts">
  import type { Dispute } from '../../server/study/adjudication.js';
  import { once } from '../label/keys.js';
  import { api } from '../shared/api.js';
  import Conversation from '../shared/transcript/Conversation.svelte';
  import Problem from '../shared/Problem.svelte';
  import { findQuestion } from '../shared/task-questions.js';
  import { Action } from '../shared/resource.svelte.js';
  import { labelTitle, type TaskView } from '../shared/words.js';
  import AskedHere from './AskedHere.svelte';
  import Opinions from './Opinions.svelte';
  import RulingForm from './RulingForm.svelte';

  interface Props {
    task: TaskView;
    /** One item's, a question each. */
    disputes: Dispute[];
    onchange: () => Promise<void>;
  }
  let { task, disputes, onchange }: Props = $props();

  const { item, text, waiting, needsColleague, asked, flags } = $derived(disputes[0]);
  const open = $derived(disputes.filter(({ ruling }) => !ruling));
  const asking = new Action();

  async function askOrCancel(): Promise<void> {
    await api(asked ? 'DELETE' : 'POST', `disputes/${item}/one-more`);
    await onchange();
  }
  const KINDS: Record<Dispute['kind'], string> = { tie: 'split vote', split: 'disagreement' };
</script>

<p>
  {#each disputes as { task: name, kind, ruling } (name)}
    <span class="tag">
      {task.also ? `${findQuestion(task, name).title}: ` : ''}{ruling ? 'settled' : KINDS[kind]}
    </span>
  {/each}
  {#if waiting}<span class="tag">waiting for another label</span>{/if}
</p>
<Conversation {task} {text} asks={!task.also}>
  {#each disputes as dispute, index (dispute.task)}
    {const question = $derived(findQuestion(task, dispute.task))}
    {#if task.also}<AskedHere task={question} direction={text.direction} />{/if}
    <Opinions
      opinions={[
        ...dispute.labels.map(({ label, note }) => ({
          who: 'One person says',
          says: labelTitle(question, label),
          why: note,
        })),
        ...(index === 0 ? flags : []).map((why) => ({ who: 'One person says', says: 'It is broken', why })),
      ]}
    />
    <RulingForm task={question} {item} ruling={dispute.ruling} verb="Settle" {onchange}>
      {#if dispute === open.at(-1) && (asked || !(waiting || needsColleague))}
        <button type="button" onclick={once(() => asking.run(askOrCancel))}>
          {asked ? 'Cancel the request' : 'Ask one more annotator'}
        </button>
      {/if}
    </RulingForm>
  {/each}
  <Problem error={asking.error} />
  {#if open.length > 0 && (waiting || needsColleague)}
    <p class="muted" role="status">
      {#if waiting}
        It goes to the next person who hasn't answered it.
      {:else}
        It is open for another label, which takes someone who isn't labeling yet. Settle it, or
        <a href="#/team">add a colleague</a>.
      {/if}
    </p>
  {/if}
</Conversation>
