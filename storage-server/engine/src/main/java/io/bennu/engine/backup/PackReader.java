package io.bennu.engine.backup;

import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Seal;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads pieces from a backup's packs, and verifies them. It keeps the last pack open. */
final class PackReader implements Closeable {
  private final BackupFolder folder;
  private final byte[] buffer = new byte[256 << 10];
  private @Nullable RandomAccessFile file;
  private int pack;

  PackReader(BackupFolder folder) {
    this.folder = folder;
  }

  /** Adds the piece to the writer, if there is one. Returns false if it is missing or damaged. */
  boolean read(Piece piece, Manifest.Place place, @Nullable ByteWriter out) throws IOException {
    if (file == null || pack != place.pack()) {
      close();
      pack = place.pack();
      if (!Files.exists(folder.pack(pack))) {
        return false;
      }
      file = new RandomAccessFile(folder.pack(pack).toFile(), "r");
    }
    file.seek(place.start());
    Seal seal = new Seal();
    for (int left = piece.length(), count; left > 0; left -= count) {
      count = file.read(buffer, 0, Math.min(left, buffer.length));
      if (count < 0) {
        return false;
      }
      seal.add(buffer, 0, count);
      if (out != null) {
        out.put(buffer, 0, count);
      }
    }
    return seal.value() == piece.seal();
  }

  /** The piece's length, unless its pack is too short to hold that. */
  int mostBytes(Piece piece, Manifest.Place place) {
    return (int) Math.min(piece.length(), folder.pack(place.pack()).toFile().length());
  }

  /** A sentence on a piece that could not be read. */
  String describeDamage(Piece piece, Manifest.Place place) {
    Path path = folder.pack(place.pack());
    if (!Files.exists(path)) {
      return path + " is missing.";
    }
    long size = path.toFile().length();
    return size < place.start() + piece.length()
        ? path + " is cut short at byte " + size + "."
        : path + " is damaged in the " + piece.length() + " bytes from byte " + place.start() + ".";
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
