<script lang="ts">
  import type { Discussion } from '../../server/study/calibration/results.js';
  import { api } from '../shared/api.js';
  import Conversation from '../shared/transcript/Conversation.svelte';
  import Loading from '../shared/Loading.svelte';
  import { forQuestion } from '../shared/task-questions.js';
  import { Resource } from '../shared/resource.svelte.js';
  import { taskRules, labelTitle, type TaskView } from '../shared/words.js';
  import Opinions from './Opinions.svelte';
  import Paged from './Paged.svelte';

  let { task }: { task: TaskView } = $props();

  const rounds = new Resource(() => api<Discussion[]>('GET', forQuestion('calibration/discussion', task)));
  const { matches, takesScores, leeway } = $derived(taskRules(task));

  function countMismatches({ answers }: Discussion['items'][number]): number {
    const labels = answers.flatMap(({ label }) => label ?? []);
    return labels.flatMap((a) => labels.filter((b) => !matches(a, b))).length;
  }

  function describeAgreement(agreement: number, fleissKappa: number | null): string {
    const share = `${(100 * agreement).toFixed(1)}% of the time`;
    if (takesScores) return leeway ? `to within ${leeway} ${share}` : share;
    return `${share} (Fleiss' kappa ${fleissKappa?.toFixed(2) ?? 'undefined'})`;
  }
</script>

<Loading resource={rounds}>
  {#snippet children(all)}
    {#each all as { round, agreement, fleissKappa, items } (round)}
      <h2>Round {round}</h2>
      <p>
        {#if agreement === null}No item has two answers yet.
        {:else}
          First attempts agree {describeAgreement(agreement, fleissKappa)}. Items on which people differ come
          first.
        {/if}
      </p>
      <Paged
        entries={items.toSorted((a, b) => countMismatches(b) - countMismatches(a))}
        toKey={(_, index) => index}
      >
        {#snippet children({ item, text, reference, answers })}
          <p><span class="tag">{item === null ? 'worked example' : 'real item'}</span></p>
          <Conversation {task} {text}>
            <Opinions
              opinions={[
                ...(reference
                  ? [{ who: 'Reference', says: labelTitle(task, reference.label), why: reference.reason }]
                  : []),
                ...answers.map(({ annotator, label, note }) => ({
                  who: annotator,
                  says: labelTitle(task, label),
                  why: note,
                })),
              ]}
            />
          </Conversation>
        {/snippet}
      </Paged>
    {/each}
  {/snippet}
</Loading>
