<!-- Asks what each answer in the files means. One that names a label is filled in. -->
<script lang="ts">
  import { SIDES } from '../../../server/core/pair.js';
  import type { FoundAnswer } from '../../../server/formats/answer-tally.js';
  import { type TaskView, count, labelTitle } from '../../shared/words.js';

  interface Props {
    task: TaskView;
    answers: FoundAnswer[];
    meanings: Record<string, string>;
    onchoose: (answer: string, label: string) => void;
  }

  let { task, answers, meanings, onchoose }: Props = $props();
  /** A file names a pair's replies by side, where a blind page names them by place. */
  const labels = $derived(
    task.unit === 'pair' ? SIDES.map((side) => ({ name: side, title: side })) : task.labels,
  );
  const asked = $derived(labels.length > 0 ? answers : answers.filter(({ label }) => label === null));
</script>

{#if asked.length > 0}
  <fieldset>
    <legend>What do the answers in the files mean?</legend>
    <div>
      {#each asked as { text, times, label } (text)}
        <label class="field">
          <span>“{text}” <span class="muted">{times === null ? '' : count(times, 'time')}</span></span>
          <select
            bind:value={
              () => (Object.hasOwn(meanings, text) ? meanings[text] : label),
              (chosen) => onchoose(text, chosen ?? '')
            }
          >
            <option value={null} disabled>Choose…</option>
            {#each labels as { name } (name)}<option value={name}>{labelTitle(task, name)}</option>{/each}
            <option value="">No answer</option>
          </select>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(14rem, 100%), 1fr));
    gap: 0.6rem 1rem;
    margin: 0.4rem 0 1rem;
  }
  label > span {
    overflow: hidden;
    white-space: nowrap;
    text-overflow: ellipsis;
  }
</style>
