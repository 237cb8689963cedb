import protobuf from 'protobufjs';

/** The part of ONNX's wire format that the importer reads. Enums are plain integers. */
const { root } = protobuf.parse(`
  syntax = "proto3";

  message Model { int64 irVersion = 1; Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { string domain = 1; int64 version = 2; }
  message Graph { repeated Node nodes = 1; repeated Tensor initialisers = 5; repeated Port inputs = 11; repeated Port outputs = 12; }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; string name = 3; string op = 4;
    repeated Attribute attributes = 5; string domain = 7; repeated Entry metadata = 9;
  }
  message Attribute {
    string name = 1; float float = 2; int64 int = 3; string text = 4; Tensor tensor = 5;
    repeated float floats = 7; repeated int64 ints = 8; int32 type = 20;
  }
  message Tensor {
    repeated int64 shape = 1; int32 type = 2; repeated float floats = 4; repeated int32 ints = 5; repeated int64 longs = 7;
    string name = 8; bytes raw = 9; repeated double doubles = 10; repeated Entry external = 13;
  }
  message Entry { string key = 1; string value = 2; }

  message Port { string name = 1; Type type = 2; }
  message Type { TensorType tensor = 1; }
  message TensorType { int32 type = 1; Shape shape = 2; }
  message Shape { repeated Dimension dimensions = 1; }
  message Dimension { int64 size = 1; }
`);

export const ModelMessage = root.lookupType('Model');

/** A 64-bit integer, which `Number` reads. */
type Long = object | number;

interface Entry {
  key: string;
  value: string;
}

export interface Tensor {
  name: string;
  type: number;
  shape: Long[];
  raw: Uint8Array;
  floats: number[];
  ints: number[];
  longs: Long[];
  doubles: number[];
  external: Entry[];
}

export interface Attribute extends Pick<Tensor, 'name' | 'type' | 'floats'> {
  float: number;
  int: Long;
  text: string;
  tensor: Tensor;
  ints: Long[];
}

export interface Node {
  name: string;
  op: string;
  domain: string;
  inputs: string[];
  outputs: string[];
  attributes: Attribute[];
  metadata: Entry[];
}

export interface Port {
  name: string;
  type: { tensor: { shape: { dimensions: { size: Long }[] } | null } | null } | null;
}

export interface Model {
  graph: { nodes: Node[]; initialisers: Tensor[]; inputs: Port[]; outputs: Port[] };
  opsets: { domain: string; version: Long }[];
}

export const entryOf = (entries: Entry[], name: string): string | undefined =>
  entries.find(({ key }) => key === name)?.value;
