package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** Scans of the sales while some of them are being changed. */
record BusyScans(Arena arena, SaleRows data) {
  private static final Table TABLE = Sales.TABLE;
  private static final int ROWS_WRITTEN = 200;

  /** The transaction has written rows all over the table, and they change the answer. */
  Measurement inTransaction(Query query) throws SQLException {
    Connection connection = arena.connection();
    connection.setAutoCommit(false);
    try (PreparedStatement set = connection.prepareStatement(arena.dialect().set(TABLE, "cents"))) {
      for (int i = 0; i < ROWS_WRITTEN; i++) {
        bind(set, arena.draws().below(data.rows(), i, 20), 1);
        set.executeUpdate();
      }
    }
    Measurement scan = arena.timing().scans(arena.query(connection, query));
    connection.rollback();
    connection.setAutoCommit(true);
    return scan;
  }

  /** Another connection commits batches as fast as it can. No batch changes the total. */
  Measurement besideWrites() throws SQLException {
    Query total = Query.of("SELECT COUNT(*), SUM(cents) FROM " + TABLE.name(), WHOLE, WHOLE);
    Measurement before = Timing.once(arena.query(arena.connection(), total));
    AtomicBoolean writing = new AtomicBoolean(true);
    FutureTask<Boolean> writer = new FutureTask<>(() -> write(writing));
    new Thread(writer).start();
    Measurement beside;
    try {
      // Never cut short, so that changes have piled up by the time that scans count.
      Timing timing = new Timing(arena.boxes(3), arena.boxes(6), Integer.MAX_VALUE);
      beside = timing.scans(arena.query(arena.connection(), total));
    } finally {
      writing.set(false);
      await(writer);
    }
    return beside.agreeingWith(before, "the scan saw part of a commit");
  }

  private static void await(FutureTask<Boolean> writer) throws SQLException {
    try {
      writer.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  /** Moves money between pairs of sales. Without transactions, it writes what is there again. */
  private boolean write(AtomicBoolean writing) throws SQLException {
    boolean atomic = arena.dialect().has(Feature.TRANSACTIONS);
    int half = data.rows() / 2;
    try (Connection own = arena.dialect().connect();
        PreparedStatement set = own.prepareStatement(arena.dialect().set(TABLE, "cents"))) {
      own.setAutoCommit(false);
      for (long batch = 1; writing.get(); batch++) {
        long number = batch;
        arena.dialect().commit(own, () -> {
          for (int i = 0; i < ROWS_WRITTEN / 2; i++) {
            int sale = arena.draws().below(half, number * ROWS_WRITTEN + i, 21);
            bind(set, sale, atomic ? number : 0);
            set.addBatch();
            bind(set, half + sale, atomic ? -number : 0);
            set.addBatch();
          }
          set.executeBatch();
          own.commit();
        });
      }
    }
    return true;
  }

  private void bind(PreparedStatement set, int sale, long change) throws SQLException {
    set.setLong(1, data.cents(sale) + change);
    set.setInt(2, data.store(sale));
    set.setLong(3, sale);
  }
}
