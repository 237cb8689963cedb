import { createReadStream, openAsBlob } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';

import { badInput } from '@credence/contracts';

import type { Database } from '../database.ts';
import { gunzip, type Member } from './archives.ts';

/** How each format begins, byte for byte. File names are not trusted. */
const SIGNATURES = {
  gzip: ['\x1F\x8B'],
  zip: ['PK\x03\x04', 'PK\x05\x06'],
  parquet: ['PAR1'],
  idx: ['\0\0\x08\x01', '\0\0\x08\x03'],
  'utf-16le': ['\xFF\xFE'],
  'utf-16be': ['\xFE\xFF'],
  xls: ['\xD0\xCF\x11\xE0'],
  image: ['\x89PNG', '\xFF\xD8\xFF'],
};

/** JSON under a comment is still JSON, and is then refused as that and not read as CSV. */
const JSON_START = /^(\xEF\xBB\xBF)?\s*((```|\/\/|#).*[\r\n]\s*)*(\{\s*"|\[\s*[[\]{])/;

export interface PlainFile {
  path: string;
  format: 'zip' | 'parquet' | 'idx' | 'json' | 'delimited';
}

export async function formatOf(
  path: string,
): Promise<keyof typeof SIGNATURES | 'json' | 'delimited'> {
  const start = (await buffer(createReadStream(path, { end: 255 }))).toString('latin1');
  const names = Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[];
  const signed = names.find((name) =>
    SIGNATURES[name].some((signature) => start.startsWith(signature)),
  );
  return signed ?? (JSON_START.test(start) ? 'json' : 'delimited');
}

/** Tells a file's format, after taking it out of gzip or UTF-16. */
export async function unwrap(db: Database, path: string, unzipped = false): Promise<PlainFile> {
  const format = await formatOf(path);
  const plain = db.scratchFile();
  switch (format) {
    case 'gzip':
      if (unzipped) throw badInput('The file is gzipped twice. Unpack it first.');
      await gunzip(path, plain);
      return unwrap(db, plain, true);
    case 'utf-16le':
    case 'utf-16be':
      await transcode(path, format, plain);
      return unwrap(db, plain, true);
    case 'xls':
      throw badInput(
        'The workbook is in the old .xls format, or has a password. Save it as plain .xlsx.',
      );
    case 'image':
      throw badInput('The file is one image. Add the folder that holds your images.');
    case 'zip':
    case 'parquet':
    case 'idx':
    case 'json':
    case 'delimited':
      return { path, format };
  }
}

export async function unwrapMember(db: Database, member: Member): Promise<PlainFile> {
  const path = db.scratchFile();
  await member.extractTo(path);
  return unwrap(db, path);
}

/** Writes a text file again as UTF-8, with no byte-order mark. */
export async function transcode(path: string, encoding: string, target: string): Promise<void> {
  const bytes = (await openAsBlob(path)).stream();
  await writeFile(target, bytes.pipeThrough(new TextDecoderStream(encoding, { fatal: true })));
}
