<script lang="ts">
  import type { Guidelines } from '../../server/store/tasks.js';
  import { api } from '../shared/api.js';
  import Loading from '../shared/Loading.svelte';
  import Markdown from '../shared/Markdown.svelte';
  import Problem from '../shared/Problem.svelte';
  import { Action, Resource } from '../shared/resource.svelte.js';
  import { draft } from './draft.svelte.js';

  let { onchange }: { onchange: () => Promise<void> } = $props();

  const versions = new Resource(() => api<Guidelines[]>('GET', 'guidelines'));
  const action = new Action();
  const current = $derived(versions.value?.at(-1));
  const text = $derived(draft.guidelines ?? current?.text ?? '');
  const isChanged = $derived(current !== undefined && text.trim() !== current.text);

  function save(): Promise<void> {
    return action.run(async () => {
      await api('PUT', 'guidelines', { text });
      await Promise.all([versions.load(), onchange()]);
      draft.guidelines = undefined;
    });
  }
</script>

<svelte:window onbeforeunload={(event) => isChanged && event.preventDefault()} />

<Loading resource={versions}>
  {#snippet children(all)}
    <p>
      Each save is a new version. Annotators are shown what changed, and each label records the version it was
      given under.
    </p>
    <div class="row">
      <button class="primary" disabled={!isChanged || action.busy} onclick={save}>
        Save as version {all.length + 1}
      </button>
      <span class="muted" role="status">
        Version {all.length} is in use{isChanged ? '; your changes are not saved' : ''}.
      </span>
    </div>
    <Problem error={action.error} />
    <div class="panes">
      <textarea
        aria-label="Guidelines in Markdown"
        maxlength="30000"
        bind:value={() => text, (value) => (draft.guidelines = value)}></textarea>
      <section class="card" aria-label="Preview"><Markdown {text} prose /></section>
    </div>
    {#each all.slice(0, -1).reverse() as earlier (earlier.version)}
      <details class="card">
        <summary>Version {earlier.version}</summary><Markdown text={earlier.text} prose />
      </details>
    {/each}
  {/snippet}
</Loading>

<style>
  .panes {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
    gap: 0 1rem;
  }
  textarea {
    min-height: 24rem;
    margin-bottom: 1rem;
    font:
      0.85rem/1.5 ui-monospace,
      monospace;
  }
</style>
