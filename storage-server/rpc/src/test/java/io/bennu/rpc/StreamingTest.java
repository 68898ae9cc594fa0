package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static io.bennu.rpc.Fixtures.settle;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.rpc.MockDatabase.Then;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest extends ServedMock {
  /** The mock's numbers pack into two bytes each. */
  private static final int BATCHES_PER_PACKET = RowStream.PACKET_BYTES / (2 * Batch.MAX_ROWS);

  private static void expectBatch(Cursor cursor, long index) {
    Batch batch = cursor.next();
    long[] values = ((LongVector) batch.column(0)).values();
    assertThat(batch.rowCount()).isEqualTo(Batch.MAX_ROWS);
    assertThat(values[0]).isEqualTo(index * Batch.MAX_ROWS);
    assertThat(values[Batch.MAX_ROWS - 1]).isEqualTo((index + 1) * Batch.MAX_ROWS - 1);
  }

  private static void expectBatches(Cursor cursor, long count) {
    for (long i = 0; i < count; i++) {
      expectBatch(cursor, i);
    }
  }

  private static Void readAll(Cursor cursor) {
    while (cursor.next() != null) {}
    return null;
  }

  @Test
  void theServerWorksAheadOfTheReaderButNotFar() throws Exception {
    Cursor cursor = open(ENDLESS, Then.END);
    settle();
    assertThat(database.batches.get()).isBetween(1, BATCHES_PER_PACKET);

    int read = 20 * BATCHES_PER_PACKET;
    expectBatches(cursor, read);
    eventually("the server is ahead", () -> database.batches.get() > read);
    settle();
    assertThat(database.batches.get()).isLessThanOrEqualTo(read + 5 * BATCHES_PER_PACKET);

    cursor.close();
    assertThat(database.cursors).isEmpty();
    assertThat(cursor.next()).isNull();
    assertUsable(store);
  }

  @Test
  void cursorsInterleaveWithEachOtherAndWithLargeCommits() {
    int batches = 12 * BATCHES_PER_PACKET;
    List<Cursor> cursors = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      cursors.add(open(batches, Then.END));
    }
    Batch large = Fixtures.batch(
        List.of(DataType.VARBINARY), List.of(Fixtures.row((Object) new byte[12 << 20])));
    for (int i = 0; i < batches; i++) {
      for (Cursor cursor : cursors) {
        expectBatch(cursor, i);
      }
      if (i % (3 * BATCHES_PER_PACKET) == 0) {
        // Both sides now have more to write than the sockets hold.
        assertThat(commit(store, write(large))).isEqualTo(1);
        assertUsable(store);
      }
    }
    assertThat(cursors).allSatisfy(cursor -> assertThat(cursor.next()).isNull());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 300})
  void rowsBeforeAFailureArriveBeforeIt(int batches) throws Exception {
    Cursor cursor = open(batches, Then.FAIL);
    expectBatches(cursor, batches);
    assertFails(SqlError.DIVISION_BY_ZERO, cursor::next).isEqualTo("Division by zero in é.");
    eventually("the cursor is closed", database.cursors::isEmpty);
    assertUsable(store);
  }

  @Test
  void aFailureToOpenLeavesTheSessionUsable() {
    assertFails(SqlError.DIVISION_BY_ZERO, () -> open(-1, Then.FAIL));
    assertFails(SqlError.INTERNAL, () -> open(-1, Then.CRASH)).contains("planted");
    expectBatches(open(2, Then.END), 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 300})
  void cancelStopsAnOpenOrANextAndNothingElse(int batches) throws Exception {
    Cursor other = open(400, Then.END);
    Future<Void> reading = inBackground(() -> readAll(open(batches, Then.HANG)));
    eventually("the server hangs", () -> database.hanging.get() == 1);
    eventually("the read is cancelled", () -> {
      store.cancel();
      return reading.isDone();
    });
    assertFails(SqlError.CANCELLED, reading::get);
    store.cancel();
    expectBatches(other, 400);
    assertThat(other.next()).isNull();
    eventually("the cursors are closed", database.cursors::isEmpty);
  }

  @Test
  void closingACursorStopsTheWorkThatRanAheadOfIt() throws Exception {
    // The pause ends the first packet, so the server hangs while it fills the second.
    Cursor cursor = open(2, Then.PAUSE_AND_HANG);
    expectBatch(cursor, 0);
    eventually("the server hangs", () -> database.hanging.get() == 1);
    cursor.close();
    assertThat(database.hanging).hasValue(0);
    assertThat(database.cursors).isEmpty();
    assertUsable(store);
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "next", "lock"})
  void aClientThatLeavesWhileTheServerIsBusyFreesEverything(String call) throws Exception {
    Snapshot snapshot = store.snapshot();
    store
        .prepare(MockDatabase.NUMBERS)
        .open(MockDatabase.script(ENDLESS, Then.END), new ReadView(snapshot, 5));
    Future<Void> calling = inBackground(() -> {
      if (call.equals("lock")) {
        store.lockTable(1);
      }
      return readAll(open(call.equals("open") ? -1 : 300, Then.HANG));
    });
    eventually("the server hangs", () -> database.hanging.get() == 1);
    assertThat(database.snapshots).hasSize(1);
    try (Store other = Fixtures.connect(server.port())) {
      assertUsable(other);
    }

    store.close();
    assertFails(SqlError.CONNECTION_CLOSED, () -> result(calling));
    eventually("all is freed", () -> database.sessions.get() + database.hanging.get() == 0);
    eventually("the cursors are closed", database.cursors::isEmpty);
    assertThat(database.snapshots).isEmpty();
  }

  @Test
  void aClientThatDiesMidScanFreesEverything() throws Exception {
    try (Relay relay = new Relay(server.port());
        Store dying = Fixtures.connect(relay.port())) {
      Cursor cursor = dying
          .prepare(MockDatabase.NUMBERS)
          .open(MockDatabase.script(ENDLESS, Then.END), ReadView.LATEST);
      expectBatches(cursor, 200);
      relay.reset();
      eventually("the session has ended", () -> database.sessions.get() == 1);
      assertThat(database.cursors).isEmpty();
      assertFails(SqlError.CONNECTION_LOST, () -> readAll(cursor))
          .contains("127.0.0.1:" + relay.port());
      cursor.close();
    }
  }

  @Test
  void anInterruptDoesNotBreakTheConnection() {
    Thread.currentThread().interrupt();
    expectBatches(open(200, Then.END), 200);
    assertUsable(store);
    assertThat(Thread.interrupted()).isTrue();
  }
}
