<!-- What a model or a person wrote: every character of it, unless the formatted view is on. -->
<script lang="ts">
  import { formatted } from '../comfort.svelte.js';
  import Markdown from '../Markdown.svelte';
  import { formatter } from './formatter.svelte.js';
  import { renderPlain } from './plain.js';

  /** What a tool was given or gave back is `raw`, and never formatted. */
  let { text, raw = false }: { text: string; raw?: boolean } = $props();
  const source = $derived(text);

  $effect(() => {
    if (formatted.on) formatter.load().catch(() => (formatted.on = false));
  });
</script>

{#if formatted.on && formatter.render && !raw}
  <div class="text"><Markdown text={source} render={formatter.render} /></div>
{:else}
  <div
    class={['text', 'plain', { raw }]}
    {@attach (element) => element.replaceChildren(renderPlain(source))}
  ></div>
{/if}

<style>
  .plain {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    unicode-bidi: plaintext;
    tab-size: 4;

    :global {
      code {
        padding: 0;
      }

      .block {
        display: block;
        padding: 0.3rem 0.5rem;
      }

      .control {
        display: inline-block;
        font-size: 0;
      }

      .control::before {
        content: attr(data-code);
        padding: 0 0.2rem;
        border-radius: 3px;
        background: var(--caution-wash);
        font-size: 0.7rem;
      }
    }
  }

  .raw {
    unicode-bidi: isolate;
    direction: ltr;
    font:
      0.85rem/1.45 ui-monospace,
      monospace;
  }
</style>
