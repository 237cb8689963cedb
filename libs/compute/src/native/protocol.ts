import protobuf from 'protobufjs';

/** The part of TensorFlow's wire format that the tracer reads and writes. Enums are plain integers. */
const { root } = protobuf.parse(`
  syntax = "proto3";

  message SavedModel { int64 schemaVersion = 1; repeated MetaGraph metaGraphs = 2; }
  message MetaGraph { MetaInfo info = 1; Graph graph = 2; }
  message MetaInfo { repeated string tags = 4; }
  message Graph { repeated Node nodes = 1; Library library = 2; Versions versions = 4; }
  message Versions { int32 producer = 1; }
  message Library { repeated Function functions = 1; }
  message Function { Signature signature = 1; repeated Node nodes = 3; map<string, string> results = 4; }
  message Node { string name = 1; string op = 2; repeated string inputs = 3; map<string, Value> attributes = 5; }

  message Value {
    oneof kind {
      List list = 1; string text = 2; int64 int = 3; float float = 4; bool bool = 5;
      int32 type = 6; Shape shape = 7; Tensor tensor = 8; FunctionName function = 10;
    }
  }
  message List { repeated int64 ints = 3; repeated float floats = 4; repeated int32 types = 6; }
  message Shape { repeated Dimension dimensions = 2; }
  message Dimension { int64 size = 1; }
  message Tensor { int32 dtype = 1; Shape shape = 2; bytes content = 4; }
  message FunctionName { string name = 1; }

  message OpList { repeated Signature ops = 1; }
  message Signature {
    string name = 1; repeated Argument inputs = 2; repeated Argument outputs = 3;
    repeated Attribute attributes = 4; bool stateful = 17;
  }
  message Argument {
    string name = 1; int32 type = 3;
    string typeAttribute = 4; string countAttribute = 5; string typeListAttribute = 6;
  }
  message Attribute { string name = 1; string type = 2; }
`);

export const SavedModel = root.lookupType('SavedModel');
export const OpList = root.lookupType('OpList');
