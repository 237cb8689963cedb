import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Reviews' };

export { ReviewsPage as default } from '../../reviews/list-page.tsx';
