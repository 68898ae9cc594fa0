package io.bennu.engine.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.api.admin.BackupContents;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.RecordCodec;
import io.bennu.engine.blob.Seal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one backup holds, and where each piece of it lies.
 *
 * <pre>
 * file  the line "Bennu backup 1", this record by {@link RecordCodec}, a {@link Seal} of both
 * </pre>
 *
 * @param places one for each piece, in their order
 */
record Manifest(BackupContents contents, List<Place> places) {
  private static final byte[] HEADER = "Bennu backup 1\n".getBytes(US_ASCII);
  private static final RecordCodec<Manifest> CODEC = RecordCodec.of(Manifest.class);

  /** The number of a pack, and a position in it. */
  record Place(int pack, long start) {}

  Set<Integer> packs() {
    return places.stream().map(Place::pack).collect(Collectors.toSet());
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(4096);
    out.put(HEADER, 0, HEADER.length);
    CODEC.write(this, out);
    Seal.append(out);
    return out.toArray();
  }

  /** The path is for messages. */
  static Manifest fromBytes(byte[] bytes, Path path) {
    if (!Seal.holds(bytes)) {
      throw SqlError.DAMAGED_DATA.with(
          path + " fails its checksum, so this backup cannot be used. Use another folder.");
    } else if (!Arrays.equals(Arrays.copyOf(bytes, HEADER.length), HEADER)) {
      throw SqlError.UNSUPPORTED.with(
          path + " was written by a later release of Bennu. Use that release, or a later one.");
    }
    return CODEC.read(new ByteReader(bytes, HEADER.length, bytes.length - Seal.BYTES));
  }
}
