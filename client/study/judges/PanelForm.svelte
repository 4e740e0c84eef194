<script lang="ts">
  import type { TaskView } from '../../shared/words.js';
  import RunButton from './RunButton.svelte';

  let { task, judges }: { task: TaskView; judges: string[] } = $props();
  let panel = $state<string[]>([]);
  let name = $state('vote');
</script>

<section class="card">
  <h2>Make a panel</h2>
  <p>The vote of three or more judges is stored as a judge like any other. It takes no call to a model.</p>
  <fieldset class="row">
    <legend class="unseen">Members</legend>
    {#each judges as judge (judge)}<label class="choice">
        <input type="checkbox" value={judge} bind:group={panel} />
        {judge}
      </label>{/each}
  </fieldset>
  <div class="row">
    <label class="field">The panel's name <input bind:value={name} /></label>
    <RunButton task={task.name} title="Store the panel" request={{ judge: { name, panel }, on: 'sample' }} />
  </div>
</section>
