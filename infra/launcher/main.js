// JavaScript, so that a Node too old for the rest can still say so.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Credence needs Node.js 26 or later, and this is ${process.version}.`);
  process.exit(1);
}
await import('./commands.ts');
