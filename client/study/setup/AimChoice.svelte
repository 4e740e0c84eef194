<script lang="ts">
  import type { Aim } from '../../../server/core/design.js';
  import type { AnswerRules } from '../../../server/core/scales/rules.js';

  interface Props {
    /** Left out, the draw is balanced. */
    aim: Aim | undefined;
    second: string | undefined;
    /** The judges that can be set against the one that the sample is drawn by. */
    others: string[];
    rules: AnswerRules;
  }
  let { aim = $bindable(), second = $bindable(), others, rules }: Props = $props();
</script>

<div class="row">
  <label class="field">
    What you want to know
    <select bind:value={aim}>
      <option value={undefined}>Every model and category alike (balanced)</option>
      <option value="kappa">How well the judge agrees with people</option>
      <option value="rate">The run's true {rules.takesScores ? 'mean score' : 'rate'}</option>
      {#if others.length > 0 && rules.aimsByVerdict}<option value="difference">
          Which of two judges is better
        </option>{/if}
    </select>
  </label>
  {#if aim === 'difference'}
    <label class="field">
      Compared with
      <select required bind:value={second}>
        {#each others as judge (judge)}<option>{judge}</option>{/each}
      </select>
    </label>
  {/if}
</div>
{#if aim}
  <p class="muted">
    The new items go where they say most about that, in the run as a whole. Small models and categories then
    get few.
  </p>
{/if}
