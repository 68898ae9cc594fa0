package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the versions of some keys: for each life of the table in turn, from the oldest. */
public final class VersionScan implements TableScan {
  private final List<VersionListing> listings;
  private final List<TableScan> rows;
  private final ScanRequest request;
  private final long rowGoal;
  private final Admission admission;

  public VersionScan(
      List<VersionListing> listings,
      ScanRequest request,
      KeySelection keys,
      long rowGoal,
      Admission admission) {
    this.admission = admission;
    this.listings = listings;
    this.request = request;
    this.rowGoal = rowGoal;
    this.rows = listings.stream()
        .map(listing -> new ScanContext(
            request,
            listing.tablets(),
            listing.rowKeys(),
            // Without the TTLs, or blocks of expired rows would be skipped.
            new Visibility(listing.seen().commit(), listing.seen().before()),
            rowGoal,
            null,
            (tablet, nanos) -> {},
            admission))
        .map(scan -> Scans.whole(scan, keys))
        .toList();
  }

  @Override
  public int pieceCount() {
    return rows.stream().mapToInt(TableScan::pieceCount).sum();
  }

  @Override
  public long rowEstimate() {
    return rows.stream().mapToLong(TableScan::rowEstimate).sum();
  }

  @Override
  public PieceReader newReader() {
    return new PieceReader() {
      private @Nullable VersionReader reader;
      private int readerTable = -1;

      @Override
      public void open(int piece) {
        int table = 0;
        int own = piece;
        while (own >= rows.get(table).pieceCount()) {
          own -= rows.get(table++).pieceCount();
        }
        if (table != readerTable) {
          readerTable = table;
          reader = new VersionReader(
              (SlicedReader) rows.get(table).newReader(),
              listings.get(table),
              request,
              rowGoal,
              admission);
        }
        requireNonNull(reader).open(own);
      }

      @Override
      public @Nullable Batch next() {
        return requireNonNull(reader).next();
      }
    };
  }
}
