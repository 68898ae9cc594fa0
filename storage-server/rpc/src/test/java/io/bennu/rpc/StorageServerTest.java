package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.PATIENCE;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.connect;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.MockDatabase.Then;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StorageServerTest extends ServedMock {
  @Test
  void theClientIsFoundAsAService() {
    String address = "//127.0.0.1:" + server.port();
    List<StoreProvider> providers = ServiceLoader.load(StoreProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.accepts(address))
        .toList();
    assertThat(providers).hasSize(1);
    assertThat(providers.get(0).accepts("mem:x")).isFalse();
    try (Store found = providers.get(0).connect(address, Login.owner(""), Duration.ZERO)) {
      assertThat(found.databaseId()).isEqualTo("mock");
    }
  }

  @Test
  void aPortInUseIsRefusedClearly() {
    InetSocketAddress taken =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port());
    assertFails(SqlError.CANNOT_CONNECT, () -> StorageServer.start(database, taken))
        .contains("Cannot listen on", ":" + server.port(), "another port");
  }

  @Test
  void closingLetsACommitAnswerAndEndsTheRest() throws Exception {
    Semaphore disk = new Semaphore(0);
    database.onCommit = commit -> {
      disk.acquireUninterruptibly();
      return 5;
    };
    try (Store idle = connect(server.port());
        Store writer = connect(server.port())) {
      Future<Long> committing = inBackground(() -> commit(writer, oneRow()));
      Future<Cursor> reading = inBackground(() -> open(-1, Then.HANG));
      eventually("both are running", () -> database.commits.get() + database.hanging.get() == 2);

      Future<Integer> closing = inBackground(() -> {
        server.close();
        return database.sessions.get();
      });
      assertFails(SqlError.CANCELLED, () -> result(reading));
      eventually("only the writer is left", () -> database.sessions.get() == 1);
      assertFails(SqlError.CANNOT_CONNECT, () -> connect(server.port()))
          .contains("127.0.0.1:" + server.port());
      assertThat(closing).isNotDone();

      disk.release();
      assertThat(result(committing)).isEqualTo(5);
      assertThat(result(closing)).isZero();
      assertFails(SqlError.CONNECTION_LOST, () -> commit(idle, oneRow())).contains("shutting down");
      assertThat(database.commits).hasValue(1);
    }
  }

  @Test
  void closingStopsACallThatNeverEnds() throws Exception {
    restart(new ServerLimits(10, 1 << 20, PATIENCE, Duration.ofMillis(300)));
    Future<Long> locking = inBackground(() -> {
      store.lockTable(1);
      return store.estimateRows(1);
    });
    eventually("the server hangs", () -> database.hanging.get() == 1);
    server.close();
    assertFails(SqlError.CONNECTION_LOST, () -> result(locking));
    eventually("the session has ended", () -> database.sessions.get() == 0);
  }

  @Test
  void aFullServerSaysSoAndStillTakesCancels() throws Exception {
    restart(new ServerLimits(1, 1 << 20, PATIENCE, PATIENCE));
    assertFails(SqlError.CANNOT_CONNECT, () -> connect(server.port()))
        .contains("1 sessions", "limit");
    Future<Cursor> reading = inBackground(() -> open(-1, Then.HANG));
    eventually("the server hangs", () -> database.hanging.get() == 1);
    store.cancel();
    assertFails(SqlError.CANCELLED, () -> result(reading));
    assertUsable(store);
  }

  @Test
  void aThousandSessionsAreServedAndLeaveFewThreads() throws Exception {
    List<Store> stores = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      stores.add(connect(server.port()));
    }
    for (Store session : stores) {
      assertThat(Fixtures.run(
              session, MockDatabase.NUMBERS, ReadView.LATEST, MockDatabase.script(0, Then.END)))
          .isEmpty();
    }
    assertThat(sessionThreads()).isGreaterThan(1_000);
    stores.forEach(Store::close);
    eventually("their threads have ended", () -> sessionThreads() == 1 + EventLoops.MAX_IDLE);
    assertThat(database.sessions).hasValue(1);

    server.close();
    eventually("the idle ones have ended too", () -> sessionThreads() == 0);
  }

  private static long sessionThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("bennu-session"))
        .count();
  }

  @Test
  void aPingThatIsNotAnsweredEndsTheConnection() throws Exception {
    try (Relay relay = new Relay(server.port());
        Store cutOff = connect(relay.port())) {
      relay.dropReplies = true;
      assertFails(SqlError.CONNECTION_LOST, () -> cutOff.ping(Duration.ofMillis(50)))
          .contains("no answer in 50 ms");
      assertFails(SqlError.CONNECTION_LOST, () -> cutOff.estimateRows(1));
    }
  }
}
