package io.bennu.engine.disk;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/** A stretch of a page file. */
record Place(int file, int start, int length) {
  static Place fromBytes(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    return new Place(in.getCount(), in.getCount(), in.getCount());
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(16);
    out.putCount(file);
    out.putCount(start);
    out.putCount(length);
    return out.toArray();
  }
}
