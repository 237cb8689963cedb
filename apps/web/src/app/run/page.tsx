import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Run' };

export { RunPage as default } from '../../runs/page.tsx';
