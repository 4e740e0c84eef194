<!-- Where a sample asks several questions. The choice is in the address, and holds from page to page. -->
<script lang="ts">
  import { findQuestion, questionsIn } from '../shared/task-questions.js';
  import { route } from '../shared/page-route.js';
  import type { TaskView } from '../shared/words.js';

  let { task }: { task: TaskView } = $props();
  const shown = $derived(findQuestion(task, route.values.question).name);
</script>

{#if task.also}
  <label class="field">
    Question
    <select
      bind:value={
        () => shown,
        (question) => route.keep({ question, judge: undefined, first: undefined, second: undefined })
      }
    >
      {#each questionsIn(task) as { name, title } (name)}<option value={name}>{title}</option>{/each}
    </select>
  </label>
{/if}
