package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Crowd;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.client.Zipf;
import io.bennu.bench.results.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** YCSB's six core mixes, each with both distributions and three numbers of clients. */
final class Ycsb {
  /** The share of calls that write, in percent. */
  private enum Mix {
    /** Reads, and updates of one field. */
    A(50),
    B(5),
    C(0),
    /** Reads of the latest records, and inserts. */
    D(5),
    /** Scans of up to 100 records, and inserts. */
    E(5),
    /** Reads, some of which go on to update. */
    F(50);

    final int writes;

    Mix(int writes) {
      this.writes = writes;
    }
  }

  private record Cell(Mix mix, boolean zipfian, int clients) {
    Operation operation() {
      Operation operation = Operation.of(
          "YCSB %s, %s, %s client%s"
              .formatted(mix, zipfian ? "Zipfian" : "uniform", clients, clients > 1 ? "s" : ""),
          Kind.YCSB);
      double commits = mix.writes / 100.0;
      return clients > 1 ? operation : operation.floor(mix == Mix.F ? 1 + commits : 1, commits);
    }
  }

  static final int MOST_CLIENTS = 64;

  private static final List<Cell> CELLS = Stream.of(1, 8, MOST_CLIENTS)
      .flatMap(clients -> Stream.of(Mix.values())
          .flatMap(mix -> Stream.of(false, true).map(zipfian -> new Cell(mix, zipfian, clients))))
      .toList();
  private static final Operation FETCH = Operation.of("fetch every YCSB record", Kind.FETCH);

  static final Suite SUITE = new Suite(
      "YCSB",
      Stream.concat(Stream.of(FETCH), CELLS.stream().map(Cell::operation)).toList(),
      (arena, results) -> new Ycsb(arena).run(results));

  private static final int ROWS_PER_RECORD = 20;
  private static final int PRIME = 1_000_000_007;

  private final Arena arena;
  private final Draws draws;
  private final YcsbRecords records;
  private final Zipf zipf;
  private final List<YcsbClient> clients = new ArrayList<>();
  private long runs;

  private Ycsb(Arena arena) {
    this.arena = arena;
    draws = arena.draws();
    records = new YcsbRecords(arena.rows(ROWS_PER_RECORD), draws);
    zipf = new Zipf(records.count(), draws);
  }

  /** The record of a rank. Popular records lie all over the table. */
  static int scatter(int rank, YcsbRecords records) {
    return (int) ((long) rank * PRIME % records.count());
  }

  private void run(Results results) throws SQLException {
    arena.make(YcsbRecords.TABLE, records.count(), record -> records.row(records.key(record)));
    results.measure(FETCH, () -> arena.timing().scans((n, digest) -> fetch()));
    List<Cell> wanted =
        CELLS.stream().filter(cell -> results.wants(cell.operation())).toList();
    try (Crowd crowd = new Crowd(arena.dialect())) {
      for (Cell cell : wanted) {
        if (clients.size() < cell.clients()) {
          warmUp(crowd, cell.clients(), wanted);
        }
        results.measure(cell.operation(), () -> measure(crowd, cell));
      }
    }
    arena.drop(YcsbRecords.TABLE);
  }

  private void fetch() throws SQLException {
    arena.limited(arena.connection(), statement -> {
      int rows = 0;
      try (ResultSet row = statement.executeQuery("SELECT * FROM " + YcsbRecords.TABLE.name())) {
        while (row.next()) {
          records.check(row.getString(1), row, rows++ % YcsbRecords.FIELDS);
        }
      }
      WrongAnswer.unless(rows == records.count(), "records are missing");
    });
  }

  /** The cells of one number of clients share a warm-up, in which they take turns. */
  private void warmUp(Crowd crowd, int size, List<Cell> wanted) throws SQLException {
    Timing timing = clients.isEmpty() ? arena.firstTiming() : arena.timing();
    clients.addAll(crowd.add(
        size - clients.size(),
        (connection, number) -> new YcsbClient(arena.dialect(), connection, records, number)));
    List<Cell> cells = wanted.stream().filter(cell -> cell.clients() == size).toList();
    long end = System.nanoTime() + timing.warmUp().toNanos();
    for (int turn = 0; System.nanoTime() < end; turn++) {
      try {
        run(crowd, cells.get(turn % cells.size()), arena.job().box().dividedBy(4));
      } catch (SQLException e) {
        // The cell will meet it again, and is then the only one to fail.
        return;
      }
    }
  }

  private Measurement measure(Crowd crowd, Cell cell) throws SQLException {
    Measurement timed = run(crowd, cell, arena.job().box());
    if (cell.mix() == Mix.D || cell.mix() == Mix.E) {
      long inserted = clients.stream().mapToLong(YcsbClient::inserted).sum();
      arena.expect("SELECT COUNT(*) FROM " + YcsbRecords.TABLE.name(), records.count() + inserted);
    } else if (cell.mix() != Mix.C) {
      String key = records.key(scatter(0, records));
      String written = clients.get(0).update(key, 0, runs);
      WrongAnswer.unless(
          written.equals(clients.get(cell.clients() - 1).read(key, 0)), "an update was lost");
    }
    return new Measurement(Status.MEASURED, timed.value(), timed.p99(), "", List.of(), null);
  }

  private Measurement run(Crowd crowd, Cell cell, Duration length) throws SQLException {
    List<Timing.Call> calls = clients.stream()
        .<Timing.Call>map(client -> (n, digest) -> call(client, cell, n))
        .toList();
    return crowd.run(length, ++runs << 32, calls);
  }

  private void call(YcsbClient client, Cell cell, long n) throws SQLException {
    long counter = n * MOST_CLIENTS + client.number();
    // A fixed rhythm, not chance, so that even a few calls have the mix's share of writes.
    boolean writes = (n + client.number()) * cell.mix().writes % 100 < cell.mix().writes;
    int rank = cell.zipfian() ? zipf.rank(counter, 0) : draws.below(records.count(), counter, 0);
    int draw = draws.below(Integer.MAX_VALUE, counter, 1);
    int field = draw % YcsbRecords.FIELDS;
    switch (cell.mix()) {
      case D, E -> {
        if (writes) {
          client.insert();
        } else if (cell.mix() == Mix.D) {
          client.read(client.recent(rank), field);
        } else {
          client.scan(scatter(rank, records), draw);
        }
      }
      default -> {
        String key = records.key(scatter(rank, records));
        if (!writes || cell.mix() == Mix.F) {
          client.read(key, field);
        }
        if (writes) {
          client.update(key, field, draw);
        }
      }
    }
  }
}
