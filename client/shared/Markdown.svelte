<script lang="ts">
  import { toElements, toHtml } from './markdown.js';

  interface Props {
    text: string;
    render?: (text: string) => Node;
  }
  let { text, render = (source) => toElements(toHtml(source)) }: Props = $props();
  // Only other text is rendered anew, so a refresh keeps what is selected and how far a table is scrolled.
  const source = $derived(text);
</script>

<div class="markdown" {@attach (element) => element.replaceChildren(render(source))}></div>

<style>
  .markdown {
    overflow-wrap: anywhere;
    :global {
      > :last-child {
        margin-bottom: 0;
      }
      .heading {
        margin: 1.1rem 0 0.3rem;
        font-size: 1.05em;
      }
      > .heading:first-child {
        margin-top: 0;
      }
      pre {
        white-space: pre-wrap;
        background: var(--sunken);
        border-radius: 6px;
        padding: 0.6rem;
      }
      ul,
      ol {
        padding-inline-start: 1.4rem;
      }
      .frame {
        margin-bottom: 0.75rem;
        overflow-x: auto;
        overflow-wrap: normal;
      }
      .more {
        margin: 0;
        color: var(--muted);
        font-size: 0.8rem;
        text-align: end;
      }

      .more::before {
        content: 'Scroll sideways for more columns →';
      }

      li,
      li p,
      blockquote p,
      td,
      th {
        unicode-bidi: plaintext;
        text-align: start;
      }

      .formula:has(math[display='block']) {
        display: block;
        overflow-x: auto;
      }

      th,
      td {
        min-width: 4.5rem;
        vertical-align: top;
      }
      blockquote {
        margin: 0 0 0.75rem;
        padding-inline-start: 0.9rem;
        border-inline-start: 3px solid var(--line);
      }
    }
  }
</style>
