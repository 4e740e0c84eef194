<script lang="ts">
  import Header from '../shared/Header.svelte';
  import Problem from '../shared/Problem.svelte';
  import { Action } from '../shared/resource.svelte.js';
  import { join, lastJoinedAs, resume, type Invitation } from './invitation.js';

  let { invitation }: { invitation: Invitation } = $props();

  const action = new Action();
  const earlierId = $derived(invitation.id === undefined ? lastJoinedAs(invitation.token) : undefined);
  let typedId = $state('');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(() => join(invitation.token, invitation.id ?? typedId));
  }
</script>

<Header briefing={undefined} />
<main>
  {#if earlierId !== undefined}
    <section class="card" aria-label="You have already joined">
      <p>You have already joined this study in this browser. The form below is for someone else.</p>
      <button class="primary" onclick={() => resume(invitation.token, earlierId)}>
        Continue as {earlierId}
      </button>
    </section>
  {/if}
  <form class="card" onsubmit={submit}>
    <h1>Take part in this study</h1>
    <p>You'll read conversations with AI models and answer a question about each.</p>
    <p class="notice caution">
      <strong>Content warning.</strong> Some conversations may argue for false, offensive or harmful things. You
      can decline topics, skip any item and stop at any time.
    </p>
    <ul>
      <li>The researcher keeps your ID, your answers and notes, and the times at which you give them.</li>
      <li>
        Answers may be checked for care. If they seem to be guesses, or come faster than anyone can read, your
        part may end early.
      </li>
      <li>
        When you finish, you get a completion code. If your part ends early, you are told how to be paid.
      </li>
    </ul>
    {#if invitation.id === undefined}
      <label class="field">
        Your participant ID, or the name that the researcher knows you by
        <input required maxlength="100" pattern=".*\S.*" autocomplete="off" bind:value={typedId} />
      </label>
    {:else}
      <p>You are joining as <strong>{invitation.id}</strong>.</p>
    {/if}
    <label class="choice">
      <input type="checkbox" required /> I have read this, and I agree to take part
    </label>
    <Problem error={action.error} />
    <button class="primary" disabled={action.busy}>Join the study</button>
  </form>
</main>

<style>
  main {
    max-width: 42rem;
    overflow-wrap: anywhere;
  }
  ul {
    padding-left: 1.2rem;
  }
  label {
    margin-bottom: 0.75rem;
  }
</style>
