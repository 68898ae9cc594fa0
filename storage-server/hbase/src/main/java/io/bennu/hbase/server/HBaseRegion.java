package io.bennu.hbase.server;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.RowReader;
import io.bennu.hbase.link.Envelope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads and writes an HBase region from inside its server. */
final class HBaseRegion implements Region {
  private final HRegion stored;
  private final LogForcing log;
  private final String table;
  private final KeyRange range;
  private volatile boolean closed;

  /** No client can send these classes. */
  private static final class OwnPut extends Put {
    OwnPut(byte[] row) {
      super(row, /* rowIsImmutable= */ true);
    }
  }

  private static final class OwnDelete extends Delete {
    OwnDelete(byte[] row) {
      super(row);
    }
  }

  HBaseRegion(HRegion stored, LogForcing log) {
    this.stored = stored;
    this.log = log;
    RegionInfo info = stored.getRegionInfo();
    table = info.getTable().getQualifierAsString();
    range = new KeyRange(Envelope.start(info.getStartKey()), Envelope.end(info.getEndKey()));
  }

  static boolean isOwn(Mutation mutation) {
    return mutation instanceof OwnPut || mutation instanceof OwnDelete;
  }

  @Override
  public String table() {
    return table;
  }

  @Override
  public KeyRange range() {
    return range;
  }

  @Override
  public long byteSize() {
    checkOpen();
    return stored.getMemStoreDataSize()
        + stored.getStores().stream().mapToLong(HStore::getStorefilesSize).sum();
  }

  @Override
  public RowReader scan(KeyRange rows, boolean reverse, List<String> families, Versions versions) {
    checkOpen();
    try {
      return new ScannedRows(this, stored, rows, reverse, families, versions);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void put(List<Cell> cells, boolean force) {
    write(
        cells,
        force,
        OwnPut::new,
        (put, cell) -> put.addColumn(
            Bytes.toBytes(cell.family()), cell.qualifier(), cell.timestamp(), cell.value()));
  }

  @Override
  public void delete(List<Cell> cells) {
    write(
        cells,
        true,
        OwnDelete::new,
        (delete, cell) ->
            delete.addColumn(Bytes.toBytes(cell.family()), cell.qualifier(), cell.timestamp()));
  }

  private <M extends Mutation> void write(
      List<Cell> cells, boolean force, Function<byte[], M> forRow, BiConsumer<M, Cell> add) {
    checkOpen();
    List<M> rows = new ArrayList<>();
    M row = null;
    for (Cell cell : cells) {
      if (row == null || !Arrays.equals(row.getRow(), cell.row())) {
        row = forRow.apply(checked(cell.row()));
        rows.add(row);
      }
      add.accept(row, cell);
    }
    if (rows.isEmpty()) {
      return;
    }
    try {
      log.write(force, durability -> {
        rows.forEach(each -> each.setDurability(durability));
        for (OperationStatus status : stored.batchMutate(rows.toArray(new Mutation[0]))) {
          check(status);
        }
      });
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static byte[] checked(byte[] row) {
    if (row.length > Envelope.MAX_ROW_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with("A key of %d bytes is too long for HBase. Keep it to %d."
          .formatted(row.length, Envelope.MAX_ROW_BYTES));
    }
    return row;
  }

  /** HBase reports some failures for each row, and throws nothing. */
  private static void check(OperationStatus status) throws IOException {
    switch (status.getOperationStatusCode()) {
      case SUCCESS -> {}
      case SANITY_CHECK_FAILURE -> throw new DoNotRetryIOException(status.getExceptionMsg());
      // A missing family is one that the region is about to be opened again with.
      default -> throw new IOException(status.getExceptionMsg());
    }
  }

  RuntimeException failure(IOException cause) {
    if (cause instanceof RowTooBigException) {
      return SqlError.LIMIT_EXCEEDED.with(
          "A row's versions in %s exceed hbase.table.max.rowsize. Keep less history, or raise that attribute of the HBase table."
              .formatted(table));
    }
    return cause instanceof DoNotRetryIOException && !closed
        ? SqlError.STORAGE_FAILURE.with("HBase failed in table " + table + ": " + cause, cause)
        : new RegionGone("A region of " + table + " cannot serve now: " + cause, cause);
  }

  void checkOpen() {
    if (closed) {
      throw new RegionGone("A region of " + table + " has closed.", null);
    }
  }

  void close() {
    closed = true;
  }
}
