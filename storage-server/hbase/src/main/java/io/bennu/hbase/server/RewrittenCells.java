package io.bennu.hbase.server;

import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Rewrite;
import io.bennu.hbase.link.Retries;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What one flush or compaction writes. HBase hands a row over in pieces, and with its delete
 * markers, which must stay where they are. Every failure leaves as an {@link IOException}.
 */
final class RewrittenCells implements InternalScanner {
  /** A region that is to close waits for its compactions, and its writers for its flushes. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A longer row is shown in parts, as if they lay in different files. */
  private static final int MAX_ROW_BYTES = 64 << 20;

  private static final int CELL_OVERHEAD = 128;
  private static final int RELEASE_BYTES = 256 << 10;

  /** A copy, as HBase's cell lies in a block that is soon released. */
  private record Held(Cell cell, KeyValue.Type type, long sequenceId) {}

  private final InternalScanner cells;
  private final String family;
  private final byte[] familyBytes;
  private final Supplier<@Nullable Rewrite> source;
  private final Runnable onFailure;
  private final List<org.apache.hadoop.hbase.Cell> piece = new ArrayList<>();
  private final List<Held> row = new ArrayList<>();
  private @Nullable Rewrite rewrite;
  private boolean started;
  private long rowBytes;
  private long unreleasedBytes;

  RewrittenCells(
      InternalScanner cells,
      String family,
      Supplier<@Nullable Rewrite> source,
      Runnable onFailure) {
    this.cells = cells;
    this.family = family;
    this.source = source;
    this.onFailure = onFailure;
    familyBytes = Bytes.toBytes(family);
  }

  @Override
  public boolean next(List<org.apache.hadoop.hbase.Cell> out, ScannerContext limits)
      throws IOException {
    Retries.hurry(PATIENCE);
    try {
      if (!started) {
        started = true;
        rewrite = source.get();
      }
      return nextPiece(out, limits);
    } catch (RuntimeException | Error e) {
      onFailure.run();
      throw new IOException("Bennu cannot rewrite the family " + family + " now.", e);
    } finally {
      Retries.hurry(null);
    }
  }

  private boolean nextPiece(List<org.apache.hadoop.hbase.Cell> out, ScannerContext limits)
      throws IOException {
    piece.clear();
    boolean more = cells.next(piece, limits);
    for (var each : piece) {
      byte[] key = row.isEmpty() ? null : row.get(0).cell().row();
      if (key == null || rowBytes > MAX_ROW_BYTES || !CellUtil.matchingRows(each, key)) {
        endRow(out);
        key = CellUtil.cloneRow(each);
      }
      Cell cell = new Cell(
          key,
          family,
          CellUtil.cloneQualifier(each),
          each.getTimestamp(),
          CellUtil.cloneValue(each));
      row.add(new Held(cell, KeyValue.Type.codeToType(each.getType().getCode()), sequenceId(each)));
      rowBytes += each.getSerializedSize() + CELL_OVERHEAD;
      unreleasedBytes += each.getSerializedSize();
    }
    if (unreleasedBytes > RELEASE_BYTES && cells instanceof Shipper blocks) {
      unreleasedBytes = 0;
      blocks.shipped();
    }
    if (!more) {
      endRow(out);
      if (rewrite != null) {
        rewrite.finish();
      }
    }
    return more;
  }

  @SuppressWarnings("deprecation") // HBase 2 has no other way to read it.
  private static long sequenceId(org.apache.hadoop.hbase.Cell cell) {
    return cell.getSequenceId();
  }

  private void endRow(List<org.apache.hadoop.hbase.Cell> out) {
    List<Cell> kept = new ArrayList<>(row.size());
    for (Held held : row) {
      if (held.type() == KeyValue.Type.Put) {
        kept.add(held.cell());
      }
    }
    if (rewrite != null && !kept.isEmpty()) {
      kept = rewrite.row(kept);
    }
    int next = 0;
    for (Held held : row) {
      if (held.type() != KeyValue.Type.Put) {
        out.add(stored(held, held.cell().value()));
      } else if (next < kept.size() && isSamePlace(held.cell(), kept.get(next))) {
        out.add(stored(held, kept.get(next++).value()));
      }
    }
    if (next < kept.size()) {
      throw new IllegalStateException("A rewrite has moved a cell.");
    }
    row.clear();
    rowBytes = 0;
  }

  private static boolean isSamePlace(Cell a, Cell b) {
    return a.timestamp() == b.timestamp() && Arrays.equals(a.qualifier(), b.qualifier());
  }

  /** Its sequence id decides which open scanners see it, and which of two equal cells is newer. */
  private KeyValue stored(Held held, byte[] value) {
    Cell cell = held.cell();
    KeyValue stored = new KeyValue(
        cell.row(), familyBytes, cell.qualifier(), cell.timestamp(), held.type(), value);
    stored.setSequenceId(held.sequenceId());
    return stored;
  }

  @Override
  public void close() throws IOException {
    try (cells) {
      if (rewrite != null) {
        rewrite.close();
      }
    }
  }
}
