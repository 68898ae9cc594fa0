package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.shared.SharedRows;
import io.bennu.exec.operator.Fragment;
import io.bennu.exec.operator.FragmentRunner;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that a cluster's regions give for a {@link Fragment}. */
public final class FragmentScan implements TableScan {
  private final SharedPieces pieces;
  private final IntFunction<Supplier<@Nullable Batch>> sources;
  private final Fragment fragment;
  private final boolean reverse;

  private FragmentScan(
      SharedPieces pieces,
      IntFunction<Supplier<@Nullable Batch>> sources,
      Fragment fragment,
      boolean reverse) {
    this.pieces = pieces;
    this.sources = sources;
    this.fragment = fragment;
    this.reverse = reverse;
  }

  /** One row is fetched sooner than a fragment is sent. */
  public static boolean pays(KeySelection keys) {
    return !SharedPieces.isOneKey(keys);
  }

  /** As {@link SharedRows#run}. */
  public static @Nullable TableScan start(
      ScanContext scan, FragmentRunner.Call call, KeySelection keys, BooleanSupplier stopped) {
    SharedRows rows = requireNonNull(scan.tablets().shared());
    SharedPieces pieces = SharedPieces.of(
        scan, rows, keys, scan.request().columns(), call.fragment().mergesBuckets());
    IntFunction<Supplier<@Nullable Batch>> sources =
        rows.run(call, pieces.reads(), pieces.merged(), stopped);
    return sources == null
        ? null
        : new FragmentScan(pieces, sources, call.fragment(), scan.reverse());
  }

  @Override
  public int pieceCount() {
    return pieces.count();
  }

  @Override
  public PieceReader newReader() {
    return new PieceReader() {
      private Supplier<@Nullable Batch> batches = () -> null;

      @Override
      public void open(int piece) {
        List<Supplier<@Nullable Batch>> opened = pieces.open(piece, sources);
        batches = fragment.mergesBuckets() ? new BucketMerge(opened, reverse) : opened.get(0);
      }

      @Override
      public @Nullable Batch next() {
        return batches.get();
      }
    };
  }
}
