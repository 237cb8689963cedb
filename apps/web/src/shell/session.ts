import { ViewerDocument, type ViewerQuery } from '@credence/client';
import useSWR from 'swr';

import { useAddress } from './address.ts';
import { useQuery } from './api.ts';

interface SignIn {
  oidc: boolean;
  signedIn: boolean;
}

export const useSignIn = (): { data: SignIn | undefined; error: Error | undefined } =>
  useSWR('/auth/methods', async (path) => (await (await fetch(path)).json()) as SignIn);

export const useViewer = (): ViewerQuery['viewer'] | undefined =>
  useQuery(ViewerDocument, useSignIn().data?.signedIn ? {} : null).data?.viewer;

/** Only so as not to offer what the server would refuse. */
export function useMay(right: 'write' | 'review' | 'administer'): boolean {
  const { project } = useAddress();
  return (
    useViewer()?.memberships.some(
      (each) => each.project.name === project && each.rights.includes(right),
    ) ?? false
  );
}
