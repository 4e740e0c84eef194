<script lang="ts">
  import { OPEN_LINK_DEFAULTS, OPEN_LINK_LIMITS } from '../../../server/core/defaults.js';
  import type { OpenLink } from '../../../server/core/open-link.js';
  import type { OpenInvitation } from '../../../server/study/crowd/link.js';
  import type { Crowd } from '../../../server/study/crowd/crowd-members.js';
  import { api } from '../../shared/api.js';
  import Confirm from '../../shared/Confirm.svelte';
  import Problem from '../../shared/Problem.svelte';
  import { Action } from '../../shared/resource.svelte.js';
  import NewLink from '../NewLink.svelte';

  interface Props extends Pick<Crowd, 'link' | 'warnings'> {
    onchange: () => Promise<void>;
  }
  let { link, warnings, onchange }: Props = $props();

  const action = new Action<'saved' | undefined>();
  /** Only what the owner has typed is sent, so a change that was made elsewhere stands. */
  let change = $state<Partial<OpenLink>>({});
  let made = $state.raw<OpenInvitation>();
  let isClosing = $state(false);
  const shown = $derived({ ...OPEN_LINK_DEFAULTS, code: '', ...link, ...change });
  const isChanged = $derived(Object.keys(change).length > 0);

  async function send(method: 'POST' | 'PATCH'): Promise<'saved' | undefined> {
    const reply = await api<OpenInvitation>(method, 'open-link', {
      ...change,
      code: change.code?.trim() || undefined,
    });
    if (method === 'POST') made = reply;
    await onchange();
    change = {};
    return method === 'PATCH' ? 'saved' : undefined;
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(() => send(event.submitter?.id === 'save-settings' ? 'PATCH' : 'POST'));
  }

  async function close(): Promise<undefined> {
    await api('DELETE', 'open-link');
    made = undefined;
    await onchange();
  }
</script>

<section class="card">
  <h2>
    One link for many people
    {#if link}<span class="tag">{link.isOpen ? 'open' : 'closed'}</span>{/if}
  </h2>
  <p>
    For a class or a crowd platform. People join under an id, consent, calibrate, label up to the quota, and
    get the completion code.
  </p>
  <form onsubmit={submit}>
    <div class="fields">
      <label class="field">
        People, at most
        <input
          type="number"
          required
          min="1"
          max={OPEN_LINK_LIMITS.people}
          bind:value={() => shown.people, (people) => (change.people = people)}
        />
      </label>
      <label class="field">
        Items for each
        <input
          type="number"
          min="1"
          placeholder="No limit"
          bind:value={() => shown.quota, (quota) => (change.quota = quota)}
        />
      </label>
      <label class="field">
        Share of hidden checks
        <input
          type="number"
          required
          min="0"
          max={OPEN_LINK_LIMITS.checks}
          step="any"
          bind:value={() => shown.checks, (checks) => (change.checks = checks)}
        />
      </label>
      <label class="field">
        Completion code
        <input
          placeholder="A random one"
          required={link !== null}
          bind:value={() => shown.code, (code) => (change.code = code)}
        />
      </label>
      <label class="field">
        Code for any other end
        <input
          placeholder="None"
          bind:value={() => shown.exitCode ?? '', (code) => (change.exitCode = code.trim() ? code : null)}
        />
      </label>
      <label class="field">
        Parameter with the id
        <input
          required
          pattern={'[\\w.\\-]{1,60}'}
          title="Letters, digits, dots, _ and -"
          bind:value={() => shown.idParam, (idParam) => (change.idParam = idParam)}
        />
      </label>
    </div>
    {#if shown.checks === 0}<p class="muted">With no checks, nobody is stopped, even for speed.</p>{/if}
    {#if link?.isOpen && shown.idParam !== link.idParam}
      <p class="muted">The parameter is written into a link, so this one needs another link.</p>
    {/if}
    <div class="row">
      {#if link}
        <button id="save-settings" class="primary" disabled={action.busy || !isChanged}>
          Save the settings
        </button>
      {/if}
      <button class={{ primary: !link }} disabled={action.busy}>
        {link ? 'Make another link' : 'Make the link'}
      </button>
      {#if link?.isOpen}<button type="button" onclick={() => (isClosing = true)}>Close the link</button>{/if}
    </div>
  </form>
  {#if isClosing}
    <Confirm
      question="Close the link?"
      verb="Yes, close it"
      {action}
      work={close}
      onclose={() => (isClosing = false)}
    >
      <p>
        Nobody else can join, and those who have can finish. <strong>This can't be undone:</strong> to take more
        people, you would post a new link.
      </p>
    </Confirm>
  {:else}
    <Problem error={action.error} />
  {/if}
  <div aria-live="polite">
    {#if action.result === 'saved' && !isChanged}<p class="notice good">The settings are saved.</p>{/if}
    {#if made}{#key made}<NewLink link={{ ...made, name: 'everyone' }} isOpen />{/key}{/if}
  </div>
  {#each warnings as warning (warning)}<p class="notice caution">{warning}</p>{/each}
</section>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr));
    align-items: end;
    gap: 0.6rem;
    margin-bottom: 0.75rem;
  }
  input {
    width: 100%;
  }
</style>
