package io.bennu.engine.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Damage;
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
  private static final RecordCodec<Manifest> CODEC = RecordCodec.foreign(Manifest.class);

  /** The number of a pack, and a position in it. */
  record Place(int pack, long start) {}

  Set<Integer> packs() {
    return places.stream().map(Place::pack).collect(Collectors.toSet());
  }

  Manifest {
    List<Piece> pieces = contents.pieces();
    boolean valid = places.size() == pieces.size();
    for (int at = 0; valid && at < pieces.size(); at++) {
      Piece piece = pieces.get(at);
      valid = piece.length() >= 0
          && places.get(at).pack() >= 0
          && places.get(at).start() >= 0
          && (piece.start() == 0 || (at > 0 && continues(pieces.get(at - 1), piece)));
    }
    if (!valid) {
      throw SqlError.DAMAGED_DATA.with("Its pieces do not fit together. Use another backup.");
    }
  }

  private static boolean continues(Piece before, Piece piece) {
    return piece.kind() != BackupContents.Kind.BLOB
        && piece.kind() == before.kind()
        && piece.id() == before.id()
        && piece.start() == before.start() + before.length();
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
    return Damage.decoding(
        path.toString(),
        () -> CODEC.read(new ByteReader(bytes, HEADER.length, bytes.length - Seal.BYTES)));
  }
}
