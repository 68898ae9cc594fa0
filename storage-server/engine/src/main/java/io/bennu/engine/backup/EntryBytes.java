package io.bennu.engine.backup;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.engine.disk.Edits;
import java.util.Map;

/** Entries in a backup: for each, its key and its value as counted bytes. */
final class EntryBytes {
  private EntryBytes() {}

  static byte[] write(Map<Key, byte[]> entries) {
    ByteWriter out = new ByteWriter(4096);
    entries.forEach((key, value) -> {
      out.putBytes(key.bytes());
      out.putBytes(value);
    });
    return out.toArray();
  }

  static Edits read(byte[] bytes) {
    Edits edits = new Edits();
    for (ByteReader in = new ByteReader(bytes); in.hasMore(); ) {
      edits.put(in.getBytes(), in.getBytes());
    }
    return edits;
  }
}
