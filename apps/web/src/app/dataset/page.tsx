import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Dataset' };

export { DatasetPage as default } from '../../datasets/page.tsx';
