<script lang="ts">
  import { untrack } from 'svelte';
  import type { Guidelines } from '../../../server/store/stored-tasks.js';
  import type { Briefing } from '../../../server/study/briefing.js';
  import { once } from '../../label/keys.js';
  import { api, isConflict } from '../../shared/api.js';
  import Confirm from '../../shared/Confirm.svelte';
  import { Drafts } from '../../shared/drafts.svelte.js';
  import Loading from '../../shared/Loading.svelte';
  import Markdown from '../../shared/Markdown.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Resource, Action } from '../../shared/resource.svelte.js';

  let { briefing, onchange }: { briefing: Briefing; onchange: () => Promise<void> } = $props();

  /** A draft's version is the one that it started from. */
  const drafts = new Drafts<Guidelines>(
    'guidelines',
    untrack(() => briefing.outbox),
  );
  const versions = new Resource(() => api<Guidelines[]>('GET', 'guidelines'));
  const action = new Action();
  let discarding = $state(false);

  const current = $derived(versions.value?.at(-1) ?? briefing.guidelines);
  const typed = $derived(drafts.get('text') ?? current);
  const text = $derived(typed.text);
  const isChanged = $derived(text.trim() !== current.text.trim());
  const isBehind = $derived(isChanged && typed.version < current.version);

  function edit(edited: string): void {
    if (edited === current.text) drafts.discard('text');
    else drafts.set('text', { text: edited, version: isChanged ? typed.version : current.version });
  }

  async function save(): Promise<void> {
    const sent = text;
    try {
      await api('PUT', 'guidelines', { text: sent, replaces: current.version });
    } catch (error) {
      if (isConflict(error)) return versions.load();
      throw error;
    }
    await Promise.all([versions.load(), onchange()]);
    // What was typed while this was being saved builds on it.
    if (text === sent) drafts.discard('text');
    else drafts.set('text', { text, version: current.version });
  }
</script>

<Loading resource={versions}>
  {#snippet children(all)}
    <p>
      Each save is a new version. Annotators are shown what changed, and each label records the version it was
      given under.
    </p>
    {#if isBehind}
      <div class="notice caution" role="alert">
        <p>
          <strong>Version {current.version} was saved somewhere else while you were editing.</strong>
          Your draft started from version {typed.version}, and is not saved. Copy into it what you want to
          keep.
        </p>
        <details>
          <summary>Version {current.version}</summary><Markdown text={current.text} />
        </details>
      </div>
    {/if}
    <div class="row">
      <button class="primary" disabled={!isChanged || action.busy} onclick={once(() => action.run(save))}>
        {isBehind
          ? `Replace version ${current.version} with my draft`
          : `Save as version ${current.version + 1}`}
      </button>
      {#if isChanged}<button onclick={() => (discarding = true)}>Discard my draft</button>{/if}
      <span class="muted" role="status">
        Version {current.version} is in use{isChanged
          ? '; your draft is kept in this browser until you save it'
          : ''}.
      </span>
    </div>
    <Problem error={action.error} />
    <div class="panes">
      <textarea aria-label="Guidelines in Markdown" maxlength="30000" bind:value={() => text, edit}
      ></textarea>
      <section class="card" aria-label="Preview"><Markdown {text} /></section>
    </div>
    {#each all.slice(0, -1).reverse() as earlier (earlier.version)}
      <details class="card">
        <summary>Version {earlier.version}</summary><Markdown text={earlier.text} />
      </details>
    {/each}
  {/snippet}
</Loading>

{#if discarding}
  <Confirm
    question="Discard your draft?"
    verb="Discard it"
    {action}
    work={async () => drafts.discard('text')}
    onclose={() => (discarding = false)}
  >
    <p>What you typed since version {typed.version} is lost. This can't be undone.</p>
  </Confirm>
{/if}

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
