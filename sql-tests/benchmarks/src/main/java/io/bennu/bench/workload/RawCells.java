package io.bennu.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.CellClient;
import io.bennu.bench.dialect.Feature;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gets, puts and a scan of a raw table, without SQL. */
final class RawCells {
  private static final Operation LOAD = operation("batches of puts");
  private static final Operation GET = operation("get").floor(1, 0);
  private static final Operation SCAN = operation("scan");
  private static final Operation PUT = operation("single put").floor(1, 1);

  static final Suite SUITE = new Suite(
      "cells", List.of(LOAD, GET, SCAN, PUT), (arena, results) -> new RawCells(arena).run(results));

  private static final int ROWS_PER_RAW_ROW = 10;
  private static final int CELLS_PER_ROW = 6;
  private static final int BATCH_ROWS = 1_000;

  private final Arena arena;
  private final int count;

  private RawCells(Arena arena) {
    this.arena = arena;
    count = arena.rows(ROWS_PER_RAW_ROW);
  }

  private static Operation operation(String title) {
    return Operation.of("cells, " + title, Kind.CELLS, Feature.CELLS);
  }

  private void run(Results results) throws SQLException {
    try (CellClient table = arena.dialect().cells(arena.connection(), Arena.PREFIX + "cells")) {
      Measurement load = load(table);
      results.measure(LOAD, () -> load);
      table.maintain();
      results.measure(
          GET, () -> arena.timing().reads((n, digest) -> table.get(key(any(n)), digest::add)));
      results.measure(SCAN, () -> scan(table));
      results.measure(PUT, () -> put(table));
    }
  }

  private int any(long n) {
    return arena.draws().below(count, n, 0);
  }

  private static byte[] key(long number) {
    return ("user" + Long.toHexString(Draws.mix(number))).getBytes(UTF_8);
  }

  private static CellClient.Row row(long number, long version) {
    List<CellClient.Put> cells = new ArrayList<>(CELLS_PER_ROW);
    for (int cell = 0; cell < CELLS_PER_ROW; cell++) {
      long value = Draws.mix(Draws.mix(number * CELLS_PER_ROW + cell) + version);
      cells.add(new CellClient.Put(
          CellClient.FAMILIES.get(cell * CellClient.FAMILIES.size() / CELLS_PER_ROW),
          ("field" + cell).getBytes(UTF_8),
          Long.toString(value).getBytes(UTF_8)));
    }
    return new CellClient.Row(key(number), cells);
  }

  /** The first third of the rows warm up. Making the rows is not timed. */
  private Measurement load(CellClient table) throws SQLException {
    long nanos = 0;
    int timed = 0;
    for (int first = 0; first < count; first += BATCH_ROWS) {
      List<CellClient.Row> batch = new ArrayList<>();
      for (int number = first; number < Math.min(count, first + BATCH_ROWS); number++) {
        batch.add(row(number, 0));
      }
      long start = System.nanoTime();
      table.put(batch);
      if (first + batch.size() > count / 3) {
        nanos += System.nanoTime() - start;
        timed += batch.size();
      }
    }
    return Measurement.of((double) nanos / timed);
  }

  private Measurement scan(CellClient table) throws SQLException {
    Timing.Call scan = (n, digest) -> {
      table.scan(digest::add);
      WrongAnswer.unless(
          digest.answer().rows() == (long) count * CELLS_PER_ROW, "cells are missing");
    };
    return arena.timing().scans(scan);
  }

  private Measurement put(CellClient table) throws SQLException {
    Timing.Written run =
        arena.timing().writes((n, digest) -> table.put(List.of(row(any(n), n + 1))));
    CellClient.Row last = row(any(run.allCalls() - 1), run.allCalls());
    List<byte[]> found = new ArrayList<>();
    table.get(last.key(), (row, qualifier, value) -> found.add(value));
    WrongAnswer.unless(
        Arrays.deepEquals(
            found.toArray(), last.cells().stream().map(CellClient.Put::value).toArray()),
        "the last put cannot be read back");
    return run.measurement();
  }
}
