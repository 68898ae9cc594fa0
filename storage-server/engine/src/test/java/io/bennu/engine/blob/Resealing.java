package io.bennu.engine.blob;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.function.Consumer;

/** Changes a stored blob so that every checksum still holds. */
public final class Resealing {
  private Resealing() {}

  /** The blob must have one part, which the edit must leave as long as it was when compressed. */
  public static void editFirstPart(Blob blob, KeyValueStore entries, Consumer<byte[]> edit) {
    ByteWriter reference = new ByteWriter(32);
    blob.writeReference(reference);
    ByteReader in = new ByteReader(reference.toArray());
    byte[] key = EntryKind.PART.key(in.getLong());
    int partStart = in.getList(ByteReader::getCount).get(0);
    byte[] part = blob.read(0);
    edit.accept(part);

    ByteWriter out = new ByteWriter(blob.length());
    Chunks chunks = new Chunks(blob.id(), out);
    out.reserve(partStart - Integer.BYTES);
    chunks.endChunk();
    System.arraycopy(entries.get(key), 0, out.array(), 0, partStart);
    Lz4.write(part, 0, part.length, out);
    if (chunks.endChunk() != blob.length()) {
      throw new AssertionError("The edit changed the part's length.");
    }
    Seal.append(out);
    Edits edits = new Edits();
    edits.put(key, out.toArray());
    entries.write(edits, true);
  }
}
