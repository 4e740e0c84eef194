<script lang="ts">
  let { code, isExit = false }: { code: string; isExit?: boolean } = $props();
  let copied = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(code);
    copied = true;
  }
</script>

<div class={['notice', { good: !isExit }]}>
  <p>{isExit ? 'To leave now and be paid for your time, use the exit code' : 'Your completion code is'}</p>
  <p><strong>{code}</strong></p>
  <!-- Browsers offer the clipboard only over HTTPS and on this computer. -->
  {#if isSecureContext}<p><button onclick={copy}>{copied ? 'Copied' : 'Copy the code'}</button></p>{/if}
  <p>Enter it where you were asked {isExit ? 'for a completion code' : 'to'}, before you close this page.</p>
</div>

<style>
  strong {
    font:
      600 1.6rem ui-monospace,
      monospace;
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
