package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.door.ClusterClient;
import io.bennu.cluster.door.Door;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.cluster.wire.Signer;
import io.bennu.cluster.wire.Ticket;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may run a front, and for how long. */
class TicketsTest {
  private static final byte[] FIRST_ROW = {};
  private static final long LIFE_MILLIS = Ticket.LIFE_SECONDS * 1000L;
  private static final String COUNT = "SELECT COUNT(*) FROM t";

  private final AtomicLong skipped = new AtomicLong();
  private final SimulatedCluster cluster = new SimulatedCluster(2, this::now);
  private final SimulatedDatabase database = new SimulatedDatabase(cluster);
  private final List<Connection> open = new ArrayList<>();
  private Connection root;

  private long now() {
    return System.currentTimeMillis() + skipped.get();
  }

  @BeforeEach
  void fill() throws SQLException {
    root = connect(1, "", "");
    run(root, "CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
  }

  @AfterEach
  void close() throws SQLException {
    for (Connection connection : open) {
      connection.close();
    }
    database.close();
  }

  private Connection connect(int process, String user, String password) throws SQLException {
    Connection connection = DriverManager.getConnection(database.url(process), user, password);
    open.add(connection);
    return connection;
  }

  private void addUsers() throws SQLException {
    run(root, "CREATE USER root PASSWORD 'r' ADMIN", "CREATE USER ann PASSWORD 'a'");
  }

  private void letTicketsExpire() {
    skipped.addAndGet(LIFE_MILLIS + 1000);
  }

  private int outcome(String table, Service service, Ticket ticket) {
    ByteWriter request = new ByteWriter(64);
    request.putByte(Calls.VERSION);
    request.putByte(service.letter());
    ticket.write(request);
    return cluster.client().call(table, FIRST_ROW, request.toArray())[0];
  }

  @Test
  void everyServiceButTheDoorNeedsAFreshTicketOfThisCluster() {
    Ticket good = new Signer(cluster::secret, this::now).current();
    List<Ticket> bad = List.of(
        Ticket.NONE,
        new Ticket(good.second(), good.high(), good.low() ^ 1),
        new Ticket(good.second(), good.high() ^ 1, good.low()),
        new Ticket(good.second() + 1, good.high(), good.low()),
        new Ticket(Long.MIN_VALUE, good.high(), good.low()),
        new Signer(() -> "another cluster's", this::now).current(),
        new Signer(cluster::secret, () -> now() - LIFE_MILLIS).current(),
        new Signer(cluster::secret, () -> now() + 10 * LIFE_MILLIS).current());
    for (String table : cluster.tables()) {
      for (Service service : Service.values()) {
        // A request without a body that gets past the check fails in its service.
        assertThat(outcome(table, service, good)).isEqualTo(Calls.FAILED);
        for (Ticket ticket : bad) {
          assertThat(outcome(table, service, ticket))
              .isEqualTo(service == Service.DOOR ? Calls.FAILED : Calls.BAD_TICKET);
        }
      }
    }
  }

  @Test
  void theFirstUserEndsOtherFrontsAndItsMakerGoesOn() throws SQLException {
    List<byte[]> sent = new CopyOnWriteArrayList<>();
    database.client(2).beforeEachCall(sent::add);
    Connection other = connect(2, "whoever", "ignored");
    letTicketsExpire();
    assertThat(rows(other, COUNT)).containsExactly("1");
    addUsers();
    fails("28000", () -> rows(other, COUNT));
    letTicketsExpire();
    fails("28000", () -> rows(other, COUNT));
    assertThat(rows(root, "SELECT CURRENT_USER, COUNT(*) FROM t")).containsExactly("ROOT | 1");
    assertThat(sent.stream()
            .filter(request -> request[1] == Service.ORACLE.letter())
            .toList())
        .isNotEmpty()
        .allMatch(request ->
            cluster.client().call(Oracle.TABLE, FIRST_ROW, request)[0] == Calls.BAD_TICKET);
    assertThat(rows(connect(2, "root", "r"), COUNT)).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DROP USER bob", "ALTER USER bob NO ADMIN", "ALTER USER bob PASSWORD 'b'"})
  void anAdminGetsNoMoreTicketsAfter(String change) throws SQLException {
    addUsers();
    run(root, "CREATE USER bob PASSWORD 'b' ADMIN", "GRANT SELECT ON t TO PUBLIC");
    Connection bob = connect(2, "bob", "b");
    letTicketsExpire();
    assertThat(rows(bob, COUNT)).containsExactly("1");
    run(root, change);
    letTicketsExpire();
    assertThat(fails("28000", () -> rows(bob, COUNT)).getMessage()).contains("Connect again");
    assertThat(bob.isValid(0)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatADemotionOvertakesIsJudgedByTheGrants(boolean granted) throws SQLException {
    addUsers();
    run(root, "ALTER USER ann ADMIN", "GRANT " + (granted ? "ALL" : "SELECT") + " ON t TO ann");
    Connection ann = connect(2, "ann", "a");
    AtomicBoolean first = new AtomicBoolean(true);
    database.client(2).beforeEachCall(request -> {
      if (request[1] == Service.WRITE.letter() && first.getAndSet(false)) {
        assertThatCode(() -> run(root, "ALTER USER ann NO ADMIN")).doesNotThrowAnyException();
      }
    });
    if (granted) {
      run(ann, "UPSERT INTO t VALUES (2)");
    } else {
      fails("42501", () -> run(ann, "UPSERT INTO t VALUES (2)"));
    }
    assertThat(first).isFalse();
    assertThat(rows(root, COUNT)).containsExactly(granted ? "2" : "1");
  }

  @Test
  void anAdminsUpsertAsksTheOracleOnlyToCommit() throws SQLException {
    addUsers();
    Thread own = Thread.currentThread();
    StringBuilder services = new StringBuilder();
    try (PreparedStatement put = root.prepareStatement("UPSERT INTO t VALUES (2)")) {
      put.executeUpdate();
      database.client(1).beforeEachCall(request -> {
        if (Thread.currentThread() == own) {
          services.append((char) request[1]);
        }
      });
      for (int i = 0; i < 50; i++) {
        put.executeUpdate();
      }
    }
    // Now and then it needs more transaction ids.
    assertThat(
            services.chars().filter(letter -> letter == Service.ORACLE.letter()).count())
        .isBetween(1L, 75L);
  }

  @Test
  void aProcessThatChangesItsOwnPasswordGoesOn() throws SQLException {
    addUsers();
    run(root, "ALTER USER root PASSWORD 'new'");
    letTicketsExpire();
    assertThat(rows(root, COUNT)).containsExactly("1");
  }

  @Test
  void noUserIsNotTheOwnerEvenBesideAnAdminsFront() throws SQLException {
    addUsers();
    fails("28000", () -> connect(1, "", ""));
    fails("28000", () -> connect(1, "root", "wrong"));
    fails("28000", () -> connect(1, "root", "long".repeat(10_000)));
    fails("42501", () -> rows(connect(1, "ann", "a"), COUNT));
    run(root, "DROP USER ann");
    fails("2BP01", () -> run(root, "DROP USER root"));
  }

  @Test
  void aRefusedLogInIsLoggedWithNeitherItsUserNorItsPassword() throws SQLException {
    addUsers();
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(said, new SimpleFormatter());
    Logger log = Logger.getLogger("io.bennu");
    log.addHandler(handler);
    try {
      fails("28000", () -> connect(2, "typed-first", "typed-second"));
    } finally {
      log.removeHandler(handler);
      handler.flush();
    }
    assertThat(said.toString(ISO_8859_1)).contains("log-in from elsewhere").doesNotContain("typed");
  }

  @Test
  void anOrdinaryUsersProcessCallsOnlyTheDoorAndHoldsNoTicket() throws SQLException {
    addUsers();
    run(root, "GRANT SELECT, UPSERT ON t TO ann");
    List<byte[]> sent = new CopyOnWriteArrayList<>();
    database.client(2).beforeEachCall(sent::add);
    Connection ann = connect(2, "ann", "a");
    run(ann, "UPSERT INTO t VALUES (2)");
    assertThat(rows(ann, COUNT)).containsExactly("2");
    assertThat(sent).isNotEmpty().allSatisfy(request -> {
      assertThat((int) request[1]).isEqualTo(Service.DOOR.letter());
      assertThat(Ticket.read(new ByteReader(request, 2, request.length))).isEqualTo(Ticket.NONE);
    });
  }

  @Test
  void theRegionServersSecretResetsALostPasswordWithoutBeingSent() throws SQLException {
    addUsers();
    List<byte[]> sent = new CopyOnWriteArrayList<>();
    database.client(2).beforeEachCall(sent::add);
    fails("28000", () -> connect(2, ClusterClient.OWNER, "a guess"));
    fails("28000", () -> connect(2, ClusterClient.OWNER, ""));
    run(connect(2, ClusterClient.OWNER, cluster.secret()), "ALTER USER root PASSWORD 'found'");
    assertThat(rows(connect(3, "root", "found"), COUNT)).containsExactly("1");
    assertThat(sent)
        .isNotEmpty()
        .noneMatch(request -> new String(request, ISO_8859_1).contains(cluster.secret()));
  }

  @Test
  void aClusterThatDoesNotAnswerFailsAtTheLoginTimeout() throws SQLException {
    Semaphore never = new Semaphore(0);
    database.client(2).beforeEachCall(request -> never.acquireUninterruptibly());
    SQLException late =
        fails("08001", () -> DriverManager.getConnection(database.url(2) + ";loginTimeout=1"));
    assertThat(late.getMessage()).contains("1000 ms");
    database.client(2).beforeEachCall(request -> {});
    never.release();
    database.client(2).cutOff();
    fails("08001", () -> connect(2, "", ""));
    database.client(2).reconnect();
    assertThat(rows(connect(2, "", ""), COUNT)).containsExactly("1");
  }

  @Test
  void theDoorAnswersAnyBytesWithAKnownError() throws SQLException {
    Random random = new Random(8);
    for (int i = 0; i < 2_000; i++) {
      byte[] noise = new byte[random.nextInt(60)];
      random.nextBytes(noise);
      ByteWriter request = new ByteWriter(128);
      request.putByte(Calls.VERSION);
      request.putByte(Service.DOOR.letter());
      Ticket.NONE.write(request);
      request.putByte("lretcx".charAt(random.nextInt(6)));
      request.put(noise, 0, noise.length);
      ByteReader reply =
          new ByteReader(cluster.client().call(Door.TABLE, FIRST_ROW, request.toArray()));
      if (reply.getByte() == Calls.FAILED) {
        assertThat(SqlError.valueOf(reply.getString())).isNotEqualTo(SqlError.INTERNAL);
      }
    }
    assertThat(rows(connect(2, "", ""), COUNT)).containsExactly("1");
  }
}
