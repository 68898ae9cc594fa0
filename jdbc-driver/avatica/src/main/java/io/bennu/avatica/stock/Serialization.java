package io.bennu.avatica.stock;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.apache.calcite.avatica.remote.Service;
import org.apache.hc.core5.http.ContentType;

/** One of Avatica's two formats. Its Java client labels both alike, so the body tells which. */
public sealed interface Serialization permits JsonSerialization, ProtobufSerialization {
  /** A wire message starts with its first field, which is a class's name. */
  static Serialization of(byte[] body) {
    boolean protobuf =
        body.length > 5 && body[0] == '\n' && new String(body, 2, 4, US_ASCII).equals("org.");
    return protobuf ? ProtobufSerialization.INSTANCE : JsonSerialization.INSTANCE;
  }

  ContentType contentType();

  /**
   * Parameters are read by {@link BoundValues}, and a signature, which can name a class, is not.
   */
  Service.Request read(byte[] body);

  FrameRows newRows(WireColumns columns, int expectedBytes);

  byte[] write(Service.Response response);
}
