import MarkdownIt from 'markdown-it';

/** Keeps any text as it is, and on one line: it can open no link, tag, list or cell. */
export const plain = (text: string): string =>
  text
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replaceAll(
      /[\\`*[\]<>|#&~$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=]|(?<=^\d+)[.)](?!\d)/gi,
      String.raw`\$&`,
    );

const line = (cells: string[]): string => `| ${cells.map(plain).join(' | ')} |`;

/** Nothing, if it has no rows. */
export const table = (heads: string[], rows: string[][]): string =>
  rows.length === 0
    ? ''
    : [line(heads), `|${' --- |'.repeat(heads.length)}`, ...rows.map(line)].join('\n');

export const list = (items: string[]): string => items.map((item) => `- ${plain(item)}`).join('\n');

/** Nothing, if all of its blocks are empty. */
export const section = (level: number, title: string, ...blocks: string[]): string =>
  blocks.some(Boolean)
    ? [`${'#'.repeat(level)} ${plain(title)}`, ...blocks.filter(Boolean)].join('\n\n')
    : '';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem }
table { width: 100%; margin: 1.2rem 0; table-layout: fixed; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .9rem .35rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
th:first-child { width: 32% }
td { overflow-wrap: anywhere }
`;

/** One file that loads nothing and runs nothing. */
export function asHtml(title: string, markdown: string): string {
  const renderer = new MarkdownIt();
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${renderer.utils.escapeHtml(title)}</title>
<style>${STYLE}</style>
${renderer.render(markdown)}</html>
`;
}
