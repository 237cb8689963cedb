import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Model' };

export { ModelPage as default } from '../../models/model-page.tsx';
