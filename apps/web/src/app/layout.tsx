import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { Suspense, type ReactNode } from 'react';

import { Shell } from '../shell/shell.tsx';

import './theme.css';

export const metadata: Metadata = {
  title: { default: 'Models · Credence', template: '%s · Credence' },
};

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="bg-page text-sm wrap-break-word text-ink antialiased">
        {/* Pages read the URL's query, which a static export knows only in the browser. */}
        <Suspense>
          <Shell>{children}</Shell>
        </Suspense>
      </body>
    </html>
  );
}
