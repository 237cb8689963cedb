import { lookup as systemLookup, type LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';

import { badInput, quote } from '@credence/contracts';
import ipaddr from 'ipaddr.js';

/** What an admin may allow. Link-local addresses, where clouds keep credentials, are not among them. */
const PRIVATE = ['loopback', 'private', 'uniqueLocal', 'carrierGradeNat'];
/** Credentials within those ranges: Amazon's over IPv6, and Alibaba's. */
const METADATA = ['fd00:ec2::254', '100.100.100.200'];

function checkAddress(text: string, allowPrivate: boolean): void {
  const address = ipaddr.process(text);
  const range = METADATA.includes(address.toString()) ? 'metadata' : address.range();
  if (range === 'unicast' || (allowPrivate && PRIVATE.includes(range))) return;
  throw badInput(
    PRIVATE.includes(range)
      ? `${text} is a private or loopback address. An admin may allow it with --allow-private.`
      : `${text} is a reserved address, to which no webhook is sent.`,
  );
}

/** Checks all that a URL tells by itself. A name's addresses are checked as each connection is made. */
export function checkTarget(text: string, allowPrivate: boolean): URL {
  const url = text.length <= 2000 ? URL.parse(text) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw badInput(`${quote(text)} is not an http or https URL.`);
  const host = url.hostname.replaceAll(/^\[|\]$|\.$/g, '');
  if (ipaddr.isValid(host)) checkAddress(host, allowPrivate);
  if (/(^|\.)localhost$/.test(host)) checkAddress('127.0.0.1', allowPrivate);
  return url;
}

/** The socket uses the very addresses that were checked, so a name cannot change between the two. */
export const checkedLookup =
  (allowPrivate: boolean, lookup: LookupFunction = systemLookup): LookupFunction =>
  (hostname, options, callback) =>
    lookup(hostname, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      try {
        const all: Pick<LookupAddress, 'address'>[] = Array.isArray(found)
          ? found
          : [{ address: found }];
        for (const { address } of all) checkAddress(address, allowPrivate);
      } catch (refusal) {
        return callback(refusal as Error, found, family);
      }
      callback(null, found, family);
    });
