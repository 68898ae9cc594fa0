package io.bennu.engine.backup;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Writes pieces end to end into new packs. A pack never changes once it has been finished. */
final class PackWriter implements Closeable {
  /** A pack takes no further piece from this size on. */
  private static final long PACK_BYTES = 64 << 20;

  private final BackupFolder folder;
  private @Nullable FileChannel file;
  private int pack;
  private long size;

  /** Its packs have numbers above this one. */
  PackWriter(BackupFolder folder, int lastPack) {
    this.folder = folder;
    this.pack = lastPack;
  }

  /** Returns where the bytes that follow will lie. */
  Manifest.Place startPiece() throws IOException {
    if (file == null || size >= PACK_BYTES) {
      finish();
      file = folder.create(folder.pack(++pack));
      size = 0;
    }
    return new Manifest.Place(pack, size);
  }

  void write(byte[] bytes, int from, int length) throws IOException {
    for (ByteBuffer rest = ByteBuffer.wrap(bytes, from, length); rest.hasRemaining(); ) {
      size += requireNonNull(file).write(rest);
    }
  }

  /** Forces all that was written. */
  void finish() throws IOException {
    if (file != null) {
      file.force(true);
      close();
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
