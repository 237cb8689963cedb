import { ReviewListDocument, type ReviewListQuery } from '@credence/client';

import { useAddress } from '../shell/address.ts';
import { useQuery, type Query } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';

/** The requests that the viewer can approve. It has no data for one who may not review. */
export function useAwaiting(): Query<ReviewListQuery['page']['nodes']> {
  const { project } = useAddress();
  const { data, error } = useQuery(
    ReviewListDocument,
    useMay('review') ? { project, filter: { status: 'PENDING' }, first: 100 } : null,
  );
  return { data: data?.page.nodes.filter(({ whyNotApprove }) => whyNotApprove === null), error };
}
