package org.ulmus.export;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;

/**
 * A protocol buffer message built from numbered fields. The export uses too few fields to justify
 * ONNX's generated classes.
 */
final class ProtobufMessage {
  private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

  ProtobufMessage with(int fieldNumber, long number) {
    fields.mergeField(fieldNumber, UnknownFieldSet.Field.newBuilder().addVarint(number).build());
    return this;
  }

  ProtobufMessage with(int fieldNumber, String text) {
    return with(fieldNumber, ByteString.copyFromUtf8(text));
  }

  ProtobufMessage with(int fieldNumber, ProtobufMessage nested) {
    return with(fieldNumber, nested.toByteString());
  }

  ProtobufMessage with(int fieldNumber, ByteString bytes) {
    fields.mergeField(
        fieldNumber, UnknownFieldSet.Field.newBuilder().addLengthDelimited(bytes).build());
    return this;
  }

  ByteString toByteString() {
    return fields.build().toByteString();
  }
}
