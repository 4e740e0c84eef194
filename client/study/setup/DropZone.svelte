<script lang="ts">
  import { sendFiles } from '../../shared/api.js';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import { type NamedFile, chosenFiles, droppedFiles } from './chosen-files.js';

  let { onsent }: { onsent: () => Promise<void> } = $props();
  const sending = new Action();
  let share = $state(0);
  let isOver = $state(false);
  let topics = $state<FileList | null>();

  function send(found: NamedFile[] | Promise<NamedFile[]>): Promise<void> {
    return sending.run(async () => {
      const files = await found;
      if (files.length === 0)
        throw new Error('No log is among these. Choose a spreadsheet as a file, not by its folder.');
      const form = new FormData();
      for (const [path, file] of files) form.append('logs', file, path);
      if (topics?.length) form.append('topics', topics[0]);
      share = 0;
      await sendFiles('upload', form, (sent) => (share = sent));
      await onsent();
    });
  }

  function choose({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    void send(chosenFiles(currentTarget));
    currentTarget.value = '';
  }

  function hover(event: DragEvent): void {
    event.preventDefault();
    isOver = event.type === 'dragover';
    if (event.type === 'drop' && event.dataTransfer) void send(droppedFiles(event.dataTransfer));
  }
</script>

<svelte:window
  ondragover={hover}
  ondragleave={hover}
  ondrop={hover}
  onbeforeunload={(event) => sending.busy && event.preventDefault()}
/>

<div class={['zone', { isOver }]}>
  {#if sending.busy}
    <p role="status">Sending the files. Keep this page open.</p>
    <progress aria-label="Sending" value={share}></progress>
  {:else}
    <p><strong>Drop files or folders here</strong></p>
    <label class="button primary">
      Choose files <input class="unseen" type="file" multiple onchange={choose} />
    </label>
    <label class="button">
      Choose a folder <input class="unseen" type="file" webkitdirectory onchange={choose} />
    </label>
  {/if}
</div>
<Problem error={sending.error} />
<details>
  <summary>Categories from a topics file</summary>
  <label class="field">
    Choose the topics file first, then the logs <input type="file" bind:files={topics} />
  </label>
</details>

<style>
  .zone {
    border: 2px dashed var(--control-line);
    border-radius: var(--radius);
    padding: 2rem 1rem;
    margin-bottom: 0.75rem;
    text-align: center;
  }
  .isOver {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .button {
    position: relative;
    margin: 0.2rem;
  }
  .button:focus-within {
    outline: 3px solid var(--accent);
    outline-offset: 2px;
  }
</style>
