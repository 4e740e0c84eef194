<script lang="ts">
  import Dialog from '../shared/Dialog.svelte';

  interface Props {
    broken: boolean;
    onskip: (reason: string) => void;
    onclose: () => void;
  }
  let { broken, onskip, onclose }: Props = $props();
  let reason = $state('');
</script>

<Dialog title={broken ? 'Flag as broken' : 'Skip this item'} {onclose}>
  <p class="muted">
    It goes to someone else. If it is only hard, please label it and leave a note: hard items matter most.
  </p>
  <form
    class="row"
    onsubmit={(event) => {
      event.preventDefault();
      onskip(reason);
    }}
  >
    <label class="field grow">
      {broken ? 'What is wrong with it?' : 'Reason, if you want to give one'}
      <input data-first bind:value={reason} required={broken} maxlength="4000" />
    </label>
    <button class="primary">{broken ? 'Flag' : 'Skip'} <kbd>Enter</kbd></button>
  </form>
</Dialog>
