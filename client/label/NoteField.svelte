<script lang="ts">
  interface Props {
    note: string;
    /** Whether it should have the focus. */
    active: boolean;
    onleave: () => void;
  }
  let { note = $bindable(), active, onleave }: Props = $props();

  function onkeydown(event: KeyboardEvent): void {
    if (event.isComposing || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return;
    event.preventDefault();
    onleave();
  }
</script>

<label class="field">
  <span class="muted">Note, saved with your label. Enter takes you back to the labels.</span>
  <textarea
    rows="2"
    maxlength="4000"
    bind:value={note}
    {onkeydown}
    {@attach (field) => void (active && field.focus())}></textarea>
</label>

<style>
  label {
    margin-bottom: 0.5rem;
  }
</style>
