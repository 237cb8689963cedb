import {
  getPolicy,
  listPolicies,
  removePolicy,
  setPolicy,
  type PolicyInForce,
} from '@credence/registry';
import { Ctx, Mutation, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Input, Takes } from '../graphql/fields.ts';
import { payload, payloadOf, type Payload } from '../graphql/payloads.ts';
import { Policy, PolicyRemoveInput, PolicySetInput } from './types.ts';

const PolicyPayload = payloadOf('Policy', 'policy', () => Policy);

@Resolver()
export class PolicyResolver {
  @Query(() => Policy, {
    nullable: true,
    description: 'The one in force. Null if the alias is not protected.',
  })
  policy(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('model', () => String, "A model's name, or `*`.") model: string,
    @Takes('alias', () => String, 'The one that it protects.', 'production') alias: string,
  ): Promise<PolicyInForce | null> {
    return getPolicy(caller, { project, model, alias });
  }

  @Query(() => [Policy], { description: 'All that are in force.' })
  policies(@Ctx() { caller }: Context, @ProjectArg() project: string): Promise<PolicyInForce[]> {
    return listPolicies(caller, project);
  }

  @Mutation(() => PolicyPayload, {
    description:
      'Protects an alias, or changes its policy. Approvals given so far lapse. Needs an admin.',
  })
  policySet(
    @Ctx() { caller }: Context,
    @Input(() => PolicySetInput) input: PolicySetInput,
  ): Promise<Payload> {
    return payload('policy', () => setPolicy(caller, input));
  }

  @Mutation(() => PolicyPayload, {
    description:
      "Returns what is then in force: the project's policy, the default, or none. Needs an admin.",
  })
  policyRemove(
    @Ctx() { caller }: Context,
    @Input(() => PolicyRemoveInput) input: PolicyRemoveInput,
  ): Promise<Payload> {
    return payload('policy', () => removePolicy(caller, input));
  }
}
