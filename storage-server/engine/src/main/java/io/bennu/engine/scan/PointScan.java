package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up whole keys. */
final class PointScan implements TableScan {
  private static final int KEYS_PER_PIECE = 4096;

  private final ScanContext scan;
  private final List<Key> keys;

  PointScan(ScanContext scan, List<Key> keys) {
    this.scan = scan;
    this.keys = keys;
  }

  @Override
  public int pieceCount() {
    return (keys.size() + KEYS_PER_PIECE - 1) / KEYS_PER_PIECE;
  }

  @Override
  public long rowEstimate() {
    return keys.size();
  }

  @Override
  public PieceReader newReader() {
    return new Reader();
  }

  private final class Reader extends SlicedReader {
    private int next;
    private int end;
    private @Nullable Tablet tablet;

    Reader() {
      super(scan);
    }

    @Override
    public void open(int piece) {
      next = piece * KEYS_PER_PIECE;
      end = Math.min(keys.size(), next + KEYS_PER_PIECE);
    }

    @Override
    @Nullable
    Slice nextSlice(int rowLimit) {
      if (end - next == 1) {
        Rows row = findNext();
        return row == null ? null : Slice.of(row);
      }
      List<Rows> found = new ArrayList<>();
      for (long bytes = 0; next < end && found.size() < rowLimit && bytes < Slice.MAX_BYTES; ) {
        Rows row = findNext();
        if (row != null) {
          found.add(row);
          bytes += Slice.bytesPerRow(row);
        }
      }
      return found.isEmpty() ? null : new Slice(found, found.size(), null);
    }

    private @Nullable Rows findNext() {
      byte[] key = scan.rowKeys()
          .stored(keys.get(scan.reverse() ? keys.size() - ++next : next++))
          .bytes();
      tablet = scan.tablets().holding(key, 0, key.length);
      return tablet.find(key, 0, key.length, Bytes.hash(key, 0, key.length));
    }

    @Override
    Tablet currentTablet() {
      return requireNonNull(tablet);
    }
  }
}
