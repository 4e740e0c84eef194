<script lang="ts">
  import { untrack } from 'svelte';
  import Dialog from '../shared/Dialog.svelte';

  interface Props {
    kind: 'skip' | 'flag';
    /** The item's note, so that nothing typed before or here is lost. */
    reason: string;
    wasFlagged: boolean;
    isExample: boolean;
    hasLabel: boolean;
    /** The item's text is hidden, and so is a note that may quote it. */
    covered: boolean;
    onskip: (broken: boolean) => void;
    onclose: () => void;
  }
  let {
    kind,
    reason = $bindable(),
    wasFlagged,
    isExample,
    hasLabel,
    covered,
    onskip,
    onclose,
  }: Props = $props();

  let broken = $state(untrack(() => kind === 'flag' || wasFlagged));

  let hidesReason = $state(untrack(() => covered && reason !== ''));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onskip(broken);
  }

  function submitOnEnter(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
</script>

<Dialog title={broken ? 'Flag as broken' : 'Skip this item'} {onclose}>
  {#if isExample}
    <p class="notice caution">This is a worked example, so skipping or flagging it counts as a miss.</p>
  {:else}
    <p class="muted">
      {hasLabel ? 'Your label is taken back, and the item' : 'It'} goes to someone else. If it is only hard, please
      label it and leave a note: hard items matter most.
    </p>
  {/if}
  <form onsubmit={submit}>
    {#if wasFlagged}
      <label class="choice"><input type="checkbox" bind:checked={broken} /> Keep it flagged as broken</label>
    {/if}
    <div class="row">
      {#if hidesReason}
        <p class="muted grow">
          Your earlier note stays the reason. It is hidden with the text.
          <button type="button" class="link" onclick={() => (hidesReason = false)}>Show it</button>
        </p>
      {:else}
        <label class="field grow">
          {broken ? 'What is wrong with it?' : 'Reason, if you want to give one'}
          <textarea
            data-first
            rows="2"
            maxlength="4000"
            required={broken}
            bind:value={reason}
            onkeydown={submitOnEnter}></textarea>
        </label>
      {/if}
      <button class="primary" data-first={hidesReason || undefined}>
        {broken ? 'Flag' : 'Skip'} <kbd>Enter</kbd>
      </button>
    </div>
  </form>
</Dialog>
