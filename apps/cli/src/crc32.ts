// Stands in for yazl's `buffer-crc32`, which is written in JavaScript and would set an upload's pace.
export { crc32 as unsigned } from 'node:zlib';
