import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Review' };

export { ReviewPage as default } from '../../reviews/page.tsx';
