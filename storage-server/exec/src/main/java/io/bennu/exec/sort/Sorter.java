package io.bennu.exec.sort;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.run.Stage;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.exec.spill.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of rows of some types. Each thread gives its rows to {@link SortedRuns} of its own,
 * and this merges them. Immutable.
 */
final class Sorter {
  private static final int ROWS_PER_PIECE = 4 * Batch.MAX_ROWS;

  /** A merge holds two chunks of a run as they were read, decoded, and copied into a band. */
  private static final int CHUNKS_PER_RUN = 6;

  /** The input's columns, and then each row's place in the input. */
  final List<DataType> heldTypes;

  final RowOrder order;

  /** The order and then the place, which tells all rows apart. */
  private final RowOrder total;

  Sorter(List<DataType> types, List<Plan.SortKey> keys) {
    this.heldTypes = Stream.concat(types.stream(), Stream.of(DataType.BIGINT)).toList();
    this.order = new RowOrder(keys);
    this.total = new RowOrder(
        Stream.concat(keys.stream(), Stream.of(new Plan.SortKey(types.size(), false, true)))
            .toList());
  }

  /** The rows of finished sinks from an offset up to a limit, and perhaps more to be ignored. */
  TableScan merge(MemoryAccount memory, List<SortedRuns> sinks, long offset, long limit) {
    int width = heldTypes.size() - 1;
    List<List<Batch>> held = new ArrayList<>();
    boolean spilled = false;
    for (SortedRuns sink : sinks) {
      held.addAll(sink.inMemory());
      spilled |= sink.hasSpilled();
    }
    if (!spilled) {
      if (offset == 0 && held.size() == 1 && held.get(0).size() == 1) {
        Batch few = held.get(0).get(0);
        return Slices.of(Batches.withColumns(few, width, few::column));
      }
      return Splitter.over(pieces(new Bands(total, held, offset, limit), width));
    }
    List<SpilledRows> runs = new ArrayList<>();
    sinks.forEach(sink -> runs.addAll(sink.spill()));
    MemoryAccount.Share share = memory.new Share("A sort");
    List<SpilledRows> few = mergeUntilFew(memory, share, runs, sinks, limit);
    return Splitter.over(stream(new Bands(total, chunksOf(few), offset, limit)::next, width));
  }

  private List<SpilledRows> mergeUntilFew(
      MemoryAccount memory,
      MemoryAccount.Share share,
      List<SpilledRows> first,
      List<SortedRuns> sinks,
      long limit) {
    List<SpilledRows> runs = first;
    Runnable dropRead = () -> sinks.forEach(SortedRuns::dropFile);
    while (reserve(memory.workspace(), share, runs) < runs.size()) {
      SpillFile file = memory.newFile();
      List<SpilledRows> merged = new ArrayList<>();
      while (!runs.isEmpty()) {
        int count = reserve(memory.workspace(), share, runs);
        merged.add(write(chunksOf(runs.subList(0, count)), limit, file));
        runs = runs.subList(count, runs.size());
      }
      dropRead.run();
      dropRead = file::close;
      runs = merged;
    }
    return runs;
  }

  /** Takes the memory to merge as many of the first runs as it can, and returns their number. */
  private int reserve(Workspace workspace, MemoryAccount.Share share, List<SpilledRows> runs) {
    // Nothing is read beyond a long row, but a chunk of many columns is large without one.
    long mostReadAhead = Math.max(Bands.LONG_ROW_BYTES, workspace.chunkBytes(heldTypes.size()));
    long held = 0;
    long largest = 0;
    for (int count = 0; count < runs.size(); count++) {
      long chunk = runs.get(count).largestChunk();
      held += Footprint.of(chunk) + (CHUNKS_PER_RUN - 1) * Math.min(chunk, mostReadAhead);
      largest = Math.max(largest, chunk);
      // The row at hand is copied into a band, and from there.
      long bytes = held + 2 * largest;
      if (count < 2) {
        share.resize(bytes);
      } else if (!share.tryResize(bytes)) {
        return count;
      }
    }
    return runs.size();
  }

  private static List<List<Batch>> chunksOf(List<SpilledRows> runs) {
    return runs.stream().map(SpilledRows::chunks).toList();
  }

  /** Merges runs into one on disk. */
  SpilledRows write(List<List<Batch>> runs, long limit, SpillFile file) {
    SpilledRows merged = new SpilledRows(file);
    BatchStream rows = stream(new Bands(total, runs, 0, limit)::next, heldTypes.size());
    for (Batch some = rows.next(); some != null; some = rows.next()) {
      merged.append(some);
    }
    return merged;
  }

  /** Bands in memory are cut at once, so that several threads can sort them. */
  private TableScan pieces(Bands bands, int width) {
    List<List<Band>> pieces = new ArrayList<>();
    int rows = ROWS_PER_PIECE;
    for (Band band = bands.next(); band != null; band = bands.next()) {
      if (rows >= ROWS_PER_PIECE) {
        pieces.add(new ArrayList<>());
        rows = 0;
      }
      pieces.get(pieces.size() - 1).add(band);
      rows += band.rowCount();
    }
    return new Stage(pieces.size(), true, () -> new PieceReader() {
      private @Nullable BatchStream piece;

      @Override
      public void open(int index) {
        piece = stream(new ArrayDeque<>(pieces.get(index))::poll, width);
      }

      @Override
      public @Nullable Batch next() {
        return requireNonNull(piece).next();
      }
    });
  }

  private BatchStream stream(Supplier<@Nullable Band> bands, int width) {
    return new BatchStream() {
      private Iterator<Batch> rows = Collections.emptyIterator();

      @Override
      public @Nullable Batch next() {
        if (!rows.hasNext()) {
          rows = Collections.emptyIterator();
          Band band = bands.get();
          if (band == null) {
            return null;
          }
          rows = band.inOrder(total, width);
        }
        return rows.next();
      }
    };
  }
}
