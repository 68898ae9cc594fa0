package io.bennu.hbase.server;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.hbase.link.Envelope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region.Operation;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Fetches rows in batches that grow, and holds the region's lock only while it fetches one. So a
 * reader that is left open never keeps a region from closing. Cells stay in HBase's blocks, which
 * may be off the heap, until the next batch.
 */
final class ScannedRows implements RowReader {
  private static final int MAX_BATCH_ROWS = 256;
  private static final int MAX_BATCH_BYTES = 256 << 10;

  private final HBaseRegion region;
  private final HRegion stored;
  private final byte[][] families;
  private final List<Cell> cells = new ArrayList<>();
  private final List<Cell> fetched = new ArrayList<>();
  private @Nullable RegionScanner scanner;
  private boolean more;

  /** Where each row of the batch ends in {@link #cells}. */
  private int[] ends = new int[1];

  private int batchLimit = 1;
  private int rowCount;
  private int nextRow;
  private int first;
  private int cellCount;
  private byte @Nullable [] skipTo;

  ScannedRows(
      HBaseRegion region,
      HRegion stored,
      KeyRange rows,
      boolean reverse,
      List<String> names,
      Region.Versions versions)
      throws IOException {
    this.region = region;
    this.stored = stored;
    Scan scan = over(rows, reverse)
        .readVersions(versions.count())
        .setTimeRange(Math.max(0, versions.from()), versions.below());
    families = new byte[names.size()][];
    for (int i = 0; i < families.length; i++) {
      families[i] = Bytes.toBytes(names.get(i));
      if (stored.getStore(families[i]) != null) {
        scan.addFamily(families[i]);
      }
    }
    more = scan.hasFamilies(); // To HBase, none would mean all.
    scanner = more ? stored.getScanner(scan) : null;
  }

  /** A bound that is longer than any row is cut, and then lies on the other side of its row. */
  private static Scan over(KeyRange rows, boolean reverse) {
    byte[] start = rows.start().bytes();
    byte[] end = rows.end().bytes();
    byte[] low = fitting(start);
    byte[] high = fitting(end);
    boolean withLow = low.length == start.length;
    boolean withHigh = high.length < end.length;
    if (withLow && low.length > 0 && isSuccessor(end, low)) {
      // Only a scan of this form asks the Bloom filters.
      return new Scan().withStartRow(low).withStopRow(low, true);
    }
    return reverse
        ? new Scan()
            .setReversed(true)
            .withStartRow(high, withHigh || high.length == 0)
            .withStopRow(low, withLow)
        : new Scan().withStartRow(low, withLow).withStopRow(high, withHigh);
  }

  private static byte[] fitting(byte[] bound) {
    return bound.length > Envelope.MAX_ROW_BYTES
        ? Arrays.copyOf(bound, Envelope.MAX_ROW_BYTES)
        : bound;
  }

  private static boolean isSuccessor(byte[] bound, byte[] row) {
    return bound.length == row.length + 1 && bound[row.length] == 0 && Bytes.startsWith(bound, row);
  }

  @Override
  public boolean next() {
    while (nextRow < rowCount || fetch()) {
      first = nextRow == 0 ? 0 : ends[nextRow - 1];
      cellCount = ends[nextRow++] - first;
      byte[] least = skipTo;
      if (least == null
          || CellComparator.getInstance().compareRows(cell(0), least, 0, least.length) >= 0) {
        skipTo = null;
        return true;
      }
    }
    return false;
  }

  @Override
  public void skipTo(byte[] row) {
    skipTo = row;
  }

  private boolean fetch() {
    RegionScanner from = scanner;
    if (from == null || !more) {
      return false;
    }
    region.checkOpen();
    try {
      stored.startRegionOperation(Operation.SCAN);
      try {
        fetchLocked(from);
      } finally {
        stored.closeRegionOperation(Operation.SCAN);
      }
    } catch (IOException e) {
      throw region.failure(e);
    }
    return rowCount > 0;
  }

  private void fetchLocked(RegionScanner from) throws IOException {
    cells.clear();
    if (rowCount > 0) {
      ((Shipper) from).shipped(); // Else the scanner holds every block that it has passed.
    }
    rowCount = 0;
    nextRow = 0;
    if (skipTo != null) {
      from.reseek(fitting(skipTo));
      batchLimit = 1;
    }
    if (ends.length < batchLimit) {
      ends = new int[batchLimit];
    }
    long bytes = 0;
    while (more && rowCount < batchLimit && bytes < MAX_BATCH_BYTES) {
      fetched.clear();
      more = from.nextRaw(fetched);
      for (int i = 0; i < fetched.size(); i++) {
        Cell cell = fetched.get(i);
        cells.add(cell);
        bytes += cell.getSerializedSize();
      }
      if (!fetched.isEmpty()) {
        ends[rowCount++] = cells.size();
      }
    }
    batchLimit = Math.min(MAX_BATCH_ROWS, 2 * batchLimit);
  }

  private Cell cell(int index) {
    return cells.get(first + index);
  }

  @Override
  public void appendRow(ByteWriter out) {
    Cell cell = cell(0);
    int at = out.reserve(cell.getRowLength());
    CellUtil.copyRowTo(cell, out.array(), at);
  }

  @Override
  public int cellCount() {
    return cellCount;
  }

  @Override
  public int family(int cell) {
    int last = families.length - 1;
    for (int i = 0; i < last; i++) {
      if (CellUtil.matchingFamily(cell(cell), families[i])) {
        return i;
      }
    }
    return last;
  }

  @Override
  public byte[] qualifier(int cell) {
    return CellUtil.cloneQualifier(cell(cell));
  }

  @Override
  public long timestamp(int cell) {
    return cell(cell).getTimestamp();
  }

  @Override
  public void appendValue(int cell, ByteWriter out) {
    Cell value = cell(cell);
    int at = out.reserve(value.getValueLength());
    CellUtil.copyValueTo(value, out.array(), at);
  }

  @Override
  public void close() {
    RegionScanner open = scanner;
    scanner = null;
    rowCount = 0;
    cells.clear();
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw region.failure(e);
    }
  }
}
