package io.bennu.engine.backup;

import static java.util.Objects.requireNonNull;

import io.bennu.api.admin.BackupBytes;
import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupContents.Kind;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.BackupRequest.Stretch;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.disk.DataFolder;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.LogImage;
import io.bennu.engine.image.Image;
import io.bennu.engine.image.StoredTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * One state of a database, offered to a client as pieces. One thread at a time, except for
 * {@link #close}.
 */
public final class BackupSource implements AutoCloseable {
  /** A segment only grows, so of its pieces only the last has to be copied again. */
  private static final int PIECE_BYTES = 256 << 10;

  private final Image image;
  private final byte[] entries;
  private final Map<Long, LogImage.Segment> segments = new HashMap<>();
  private final BackupContents contents;

  private BackupSource(Image image, BooleanSupplier cancelled) {
    this.image = image;
    this.entries = EntryBytes.write(image.entries());
    List<Piece> pieces = new ArrayList<>();
    cut(Kind.ENTRIES, 0, entries, pieces);
    for (LogImage.Segment segment : image.log().segments()) {
      segments.put(segment.number(), segment);
      cut(Kind.LOG, segment.number(), segment.readVerified(), pieces);
    }
    StoredTables tables = new StoredTables(image);
    for (Table table : tables.all()) {
      try {
        tables.forEachTablet(table, tablet -> {
          if (cancelled.getAsBoolean()) {
            throw SqlError.CANCELLED.with("The backup was cancelled.");
          }
          tablet.blobs().forEach(blob -> pieces.add(piece(blob, tables)));
        });
        StoredTables.journalBlobs(table).forEach(blob -> pieces.add(piece(blob, tables)));
      } catch (BennuException e) {
        throw e.error() == SqlError.DAMAGED_DATA ? e.at(tables.describe(table)) : e;
      }
    }
    this.contents =
        new BackupContents(DataFolder.FORMAT_NUMBER, tables.origin(), image.millis(), pieces);
  }

  /** Close the result: until then, compaction gives back no space that the state uses. */
  public static BackupSource open(EngineParts engine, BooleanSupplier cancelled) {
    if (!engine.log().keepsRecords()) {
      throw SqlError.UNSUPPORTED.with(
          "A database in memory has no files to back up. Use a file: URL or a server, or export its tables.");
    }
    Image image = Image.take(engine);
    try {
      return new BackupSource(image, cancelled);
    } catch (RuntimeException | Error e) {
      image.close();
      throw e;
    }
  }

  private static void cut(Kind kind, long id, byte[] bytes, List<Piece> pieces) {
    for (int start = 0, length; start < bytes.length; start += length) {
      length = Math.min(PIECE_BYTES, bytes.length - start);
      pieces.add(new Piece(kind, id, start, length, Seal.of(bytes, start, start + length)));
    }
  }

  private static Piece piece(Blob blob, StoredTables tables) {
    return new Piece(Kind.BLOB, blob.id(), 0, blob.length(), tables.seal(blob));
  }

  public BackupContents contents() {
    return contents;
  }

  public BackupBytes read(List<Stretch> stretches) {
    ByteWriter out = new ByteWriter(byteSize(stretches));
    for (Stretch stretch : stretches) {
      Piece piece = contents.pieces().get(stretch.piece());
      out.put(read(piece, piece.start() + stretch.from(), stretch.length()), 0, stretch.length());
    }
    return new BackupBytes(out.toArray());
  }

  /** Refuses stretches that lie outside their pieces, or are too much at once. */
  private int byteSize(List<Stretch> stretches) {
    long bytes = 0;
    for (Stretch stretch : stretches) {
      bytes += stretch.length();
      if (stretch.piece() < 0
          || stretch.piece() >= contents.pieces().size()
          || stretch.from() < 0
          || stretch.length() <= 0
          || stretch.length() > contents.pieces().get(stretch.piece()).length() - stretch.from()) {
        throw SqlError.BAD_ARGUMENT.with("The backup has no " + stretch + ".");
      } else if (bytes > BackupRequest.MAX_READ_BYTES) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "Read at most " + BackupRequest.MAX_READ_BYTES + " bytes of a backup at a time.");
      }
    }
    return (int) bytes;
  }

  private byte[] read(Piece piece, int from, int length) {
    return switch (piece.kind()) {
      case ENTRIES -> Arrays.copyOfRange(entries, from, from + length);
      case LOG -> requireNonNull(segments.get(piece.id())).read(from, length);
      case BLOB -> {
        byte[] bytes = new byte[length];
        KeyValueStore.Value stored = image.blob(piece.id());
        if (!stored.read(from, length, bytes)) {
          throw StoredTables.missing(piece.id(), stored);
        }
        yield bytes;
      }
    };
  }

  @Override
  public void close() {
    image.close();
  }
}
