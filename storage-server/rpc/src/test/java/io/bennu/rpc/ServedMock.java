package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.ANY_PORT;
import static io.bennu.rpc.Fixtures.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.rpc.MockDatabase.Then;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A server over a {@link MockDatabase}, and one session with it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ServedMock {
  /** More batches than any test reads. */
  static final long ENDLESS = 1L << 40;

  final MockDatabase database = new MockDatabase();
  StorageServer server;
  Store store;

  @BeforeEach
  void start() {
    serve(ServerLimits.standard());
  }

  @AfterEach
  void stop() {
    store.close();
    server.close();
    assertThat(database.sessions).hasValue(0);
  }

  void restart(ServerLimits limits) {
    stop();
    serve(limits);
  }

  private void serve(ServerLimits limits) {
    server = StorageServer.start(database, ANY_PORT, limits);
    store = Fixtures.connect(server.port());
  }

  Cursor open(long batches, Then then) {
    return store
        .prepare(MockDatabase.NUMBERS)
        .open(MockDatabase.script(batches, then), ReadView.LATEST);
  }

  void assertUsable(Store session) {
    session.ping(PATIENCE);
    assertThat(session.estimateRows(42)).isEqualTo(42);
  }

  static Write write(Batch rows) {
    return new Write(1, 1, Write.Kind.UPSERT, List.of(0), rows, null);
  }

  static Write oneRow() {
    return write(Fixtures.batch(List.of(DataType.BIGINT), List.of(Fixtures.row(1L))));
  }
}
