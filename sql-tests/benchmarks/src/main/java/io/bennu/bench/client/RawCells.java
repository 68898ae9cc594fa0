package io.bennu.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.bench.dialect.CellClient;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gets, puts and a scan of a raw table, without SQL. */
final class RawCells {
  private static final int ROWS_PER_RAW_ROW = 10;
  private static final int CELLS_PER_ROW = 6;
  private static final int BATCH_ROWS = 1_000;
  private static final int WARM_UP_STREAM = 100;

  private final Arena arena;
  private final int count;

  RawCells(Arena arena) {
    this.arena = arena;
    count = arena.data().rows() / ROWS_PER_RAW_ROW;
  }

  void run(Results results) throws SQLException {
    if (!results.wantsAny(Operation.CELL_LOAD, Operation.CELL_PUT)) {
      return;
    }
    try (CellClient table = arena.dialect().cells(arena.connection(), arena.prefix() + "cells")) {
      Measurement load = load(table);
      results.measure(Operation.CELL_LOAD, () -> load);
      table.maintain();
      results.measure(Operation.CELL_GET, () -> {
        Timing.repeat(arena.warmUp(), get(table, WARM_UP_STREAM));
        return Timing.repeat(arena.box(), get(table, 0)).mean();
      });
      results.measure(Operation.CELL_SCAN, () -> scan(table));
      results.measure(Operation.CELL_PUT, () -> put(table));
    }
  }

  private static byte[] key(long number) {
    return ("user" + Long.toHexString(Dataset.mix(number))).getBytes(UTF_8);
  }

  private static CellClient.Row row(long number, long version) {
    List<CellClient.Put> cells = new ArrayList<>(CELLS_PER_ROW);
    for (int cell = 0; cell < CELLS_PER_ROW; cell++) {
      long value = Dataset.mix(Dataset.mix(number * CELLS_PER_ROW + cell) + version);
      cells.add(new CellClient.Put(
          CellClient.FAMILIES.get(cell * CellClient.FAMILIES.size() / CELLS_PER_ROW),
          ("field" + cell).getBytes(UTF_8),
          Long.toString(value).getBytes(UTF_8)));
    }
    return new CellClient.Row(key(number), cells);
  }

  /** Making the rows is not timed. */
  private Measurement load(CellClient table) throws SQLException {
    long nanos = 0;
    for (int first = 0; first < count; first += BATCH_ROWS) {
      List<CellClient.Row> batch = new ArrayList<>();
      for (int number = first; number < Math.min(count, first + BATCH_ROWS); number++) {
        batch.add(row(number, 0));
      }
      long start = System.nanoTime();
      table.put(batch);
      nanos += System.nanoTime() - start;
    }
    return new Measurement((double) nanos / count, List.of());
  }

  private Timing.Call get(CellClient table, int stream) {
    return (n, digest) -> table.get(key(arena.data().random(n, stream, count)), digest::add);
  }

  private Measurement scan(CellClient table) throws SQLException {
    Timing.Call scan = (n, digest) -> {
      table.scan(digest::add);
      WrongAnswer.unless(
          digest.answer().rows() == (long) count * CELLS_PER_ROW, "cells are missing");
    };
    Timing.median(arena.warmUp(), scan);
    return Timing.median(arena.box(), scan);
  }

  private Measurement put(CellClient table) throws SQLException {
    Timing.Warmed run = Timing.afterWarmUp(
        arena, (n, digest) -> table.put(List.of(row(arena.data().random(n, 0, count), n + 1))));
    CellClient.Row last = row(arena.data().random(run.allCalls() - 1, 0, count), run.allCalls());
    List<byte[]> found = new ArrayList<>();
    table.get(last.key(), (row, qualifier, value) -> found.add(value));
    WrongAnswer.unless(
        Arrays.deepEquals(
            found.toArray(), last.cells().stream().map(CellClient.Put::value).toArray()),
        "the last put cannot be read back");
    return run.timed().mean();
  }
}
