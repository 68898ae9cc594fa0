package io.bennu.cli.secure;

import static io.bennu.cli.secure.Authority.pem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.avatica.AvaticaServer;
import io.bennu.engine.Engine;
import io.bennu.jdbc.session.Session;
import io.bennu.jdbc.session.SessionOptions;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both ports and their clients, with real certificates. */
@Timeout(60)
class TlsTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String PASSWORD = "open; sesame";

  enum Port {
    STORAGE,
    AVATICA;

    String url(String host, int port, boolean tls) {
      return this == STORAGE
          ? "jdbc:bennu://" + host + ":" + port + ";tls=" + tls
          : "jdbc:bennu:avatica:" + (tls ? "https://" : "http://") + host + ":" + port;
    }
  }

  private final Identity pinned = SelfSigned.forHosts(List.of(LOOPBACK), Instant.now());
  private final Database database = Engine.inMemory();
  private final List<AutoCloseable> servers = new ArrayList<>();

  @TempDir
  Path dir;

  @BeforeEach
  void addUser() {
    asOwner("CREATE USER ann PASSWORD '" + PASSWORD + "' ADMIN");
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
    database.close();
  }

  @ParameterizedTest
  @EnumSource
  void valuesOfEverySizeComeBackWhole(Port port) throws Exception {
    Random random = new Random(1);
    try (Connection connection = connect(served(port, pinned) + trusting(pinned.certificate()))) {
      connection.createStatement().execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARBINARY)");
      PreparedStatement write = connection.prepareStatement("UPSERT INTO t VALUES (1, ?)");
      PreparedStatement read = connection.prepareStatement("SELECT v FROM t");
      for (int size : new int[] {1, 4_050, 8_192, 16_384, 131_072, 700_000, 2, 16_300, 3}) {
        byte[] value = new byte[size];
        random.nextBytes(value);
        write.setBytes(1, value);
        write.execute();
        ResultSet rows = read.executeQuery();
        assertThat(rows.next()).isTrue();
        assertThat(rows.getBytes(1)).isEqualTo(value);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCancelReachesTheServer(Port port) throws Exception {
    try (Connection connection = connect(served(port, pinned) + trusting(pinned.certificate()));
        Statement statement = connection.createStatement()) {
      CompletableFuture<Throwable> outcome =
          CompletableFuture.supplyAsync(() -> catchThrowable(() -> statement
              .executeQuery("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE"
                  + " n < 500) SELECT MAX(a.n * b.n - c.n * d.n) FROM r a, r b, r c, r d")
              .next()));
      while (!outcome.isDone()) {
        Thread.sleep(20);
        statement.cancel();
      }
      assertThat(((SQLException) outcome.get()).getSQLState()).isEqualTo("57014");
      assertThat(user(connection)).isEqualTo("ANN");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChainLeadsToTheRootThatTheClientTrusts(Port port) throws Exception {
    Authority authority = new Authority();
    String trust = trusting(pinned.certificate(), authority.root);
    try (Connection connection = connect(served(port, issued(authority, Instant.now())) + trust)) {
      assertThat(user(connection)).isEqualTo("ANN");
    }
    Identity lapsed = issued(authority, Instant.now().minus(Duration.ofDays(3)));
    refused(served(port, lapsed) + trust, "has expired");
  }

  private static Identity issued(Authority authority, Instant around) throws Exception {
    KeyPair keys = Authority.keys("EC");
    return new Identity(
        keys.getPrivate(), List.of(authority.issue(keys, around), authority.intermediate));
  }

  @ParameterizedTest
  @EnumSource
  void aCertificateThatIsWrongInAnyWayIsRefused(Port port) throws Exception {
    Identity other = SelfSigned.forHosts(List.of("localhost"), Instant.now());
    Identity expired = SelfSigned.forHosts(List.of(LOOPBACK), Instant.EPOCH);
    Identity early = SelfSigned.forHosts(List.of(LOOPBACK), Instant.now().plus(Duration.ofDays(9)));
    String url = served(port, pinned);

    refused(url, "not trusted by the JVM's trust store");
    refused(url + trusting(other.certificate()), "not trusted by " + dir);
    refused(url + ";serverCertificate=" + dir.resolve("none"), "there is no such file");
    refused(
        url.replace(LOOPBACK, "localhost") + trusting(pinned.certificate()), "not for localhost");
    refused(served(port, other) + trusting(other.certificate()), "not for 127.0.0.1");
    refused(served(port, expired) + trusting(expired.certificate()), "has expired");
    refused(served(port, early) + trusting(early.certificate()), "not valid yet");
  }

  @ParameterizedTest
  @EnumSource
  void neitherSideFallsBackToPlainText(Port port) throws Exception {
    int plain = start(port, Endpoint.loopback(0));
    int secure = start(port, endpoint(LOOPBACK, pinned));
    String trust = trusting(pinned.certificate());

    refused(port.url(LOOPBACK, plain, true) + trust, "Check that the server has TLS");
    refused(port.url(LOOPBACK, secure, false), "only TLS");
    refused(port.url(LOOPBACK, plain, false) + trust, "TLS");
    refused(port.url(LOOPBACK, secure, true) + ";tls=yes", "true or false");
  }

  @ParameterizedTest
  @EnumSource
  void noPasswordIsSentInClearOffLoopback(Port port) throws Exception {
    InetAddress own = ownNetworkAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, own)) {
      refused(port.url(own.getHostAddress(), listener.getLocalPort(), false), "was not sent");

      listener.setSoTimeout(1);
      assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theNetworkIsServedOnlyWhileThereAreUsers(Port port) throws Exception {
    String host = ownNetworkAddress().getHostAddress();
    Identity identity = SelfSigned.forHosts(List.of(host), Instant.now());
    Endpoint endpoint = endpoint(host, identity);
    String address = port.url(host, start(port, endpoint), true).replace(";tls=true", "");
    refused(address, "not trusted");
    String url = address + trusting(identity.certificate());

    try (Connection before = connect(url)) {
      asOwner("DROP USER ann");

      assertThatThrownBy(() -> user(before)).isInstanceOf(SQLException.class);
    }
    assertThatThrownBy(() -> connect(url)).hasMessageContaining("users");
    assertThatThrownBy(() -> start(port, endpoint)).hasMessageContaining("has no users");
  }

  @Test
  void withoutUsersOnlyLoopbackGetsASession() {
    asOwner("DROP USER ann");
    for (String client : List.of("127.0.0.1", "127.1.2.3:80", "0:0:0:0:0:0:0:1", "[::1]:80")) {
      database.connect(Login.owner("").from(client)).close();
    }
    for (String client : List.of("198.51.100.127", "2001:db8:0:0:0:0:0:1", "127.0.0.1.example")) {
      assertThatThrownBy(() -> database.connect(Login.owner("").from(client)))
          .hasMessageContaining("only its own machine");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "protobuf"})
  void avaticasOwnClientVerifiesByItsTrustStore(String format) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("bennu", pinned.certificate());
    Path file = dir.resolve("trust.p12");
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, "changeit".toCharArray());
    }
    String url = "jdbc:avatica:remote:url=https://127.0.0.1:%d;serialization=%s"
        .formatted(start(Port.AVATICA, endpoint(LOOPBACK, pinned)), format);

    try (Connection connection =
        connect(url + ";truststore=" + file + ";truststore_password=changeit")) {
      assertThat(user(connection)).isEqualTo("ANN");
    }
    assertThatThrownBy(() -> connect(url)).hasStackTraceContaining("SSLHandshakeException");
  }

  @Test
  void aLongHandshakeIsCutOff() throws Exception {
    byte[] record = new byte[5 + 9_000];
    // A record of 9,000 bytes, with which a ClientHello of 30,000 starts.
    System.arraycopy(new byte[] {0x16, 3, 3, 0x23, 0x28, 1, 0, 0x75, 0x30}, 0, record, 0, 9);
    try (Socket socket = new Socket(
        InetAddress.getLoopbackAddress(), start(Port.STORAGE, endpoint(LOOPBACK, pinned)))) {
      // Half of the time that a greeting has.
      socket.setSoTimeout(5_000);
      assertThat(Optional.ofNullable(catchThrowable(() -> {
                socket.getOutputStream().write(record);
                socket.getOutputStream().write(record);
                socket.getInputStream().readAllBytes();
              }))
              .filter(SocketTimeoutException.class::isInstance))
          .isEmpty();
    }
  }

  private static InetAddress ownNetworkAddress() throws IOException {
    Optional<InetAddress> own = NetworkInterface.networkInterfaces()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
        .findFirst();
    assumeTrue(own.isPresent(), "This machine has only loopback");
    return own.get();
  }

  private static Endpoint endpoint(String host, Identity identity) {
    return new Endpoint(new InetSocketAddress(host, 0), identity.context());
  }

  private String served(Port port, Identity identity) {
    return port.url(LOOPBACK, start(port, endpoint(LOOPBACK, identity)), true);
  }

  private int start(Port port, Endpoint endpoint) {
    if (port == Port.STORAGE) {
      StorageServer server = StorageServer.start(database, endpoint);
      servers.add(server);
      return server.port();
    }
    AvaticaServer server = AvaticaServer.start(database, endpoint);
    servers.add(server);
    return server.port();
  }

  private String trusting(Object... certificates) throws IOException {
    Path file = Files.createTempFile(dir, "trusted", ".pem");
    return ";serverCertificate=" + Files.writeString(file, pem(certificates));
  }

  private void asOwner(String sql) {
    try (Session session = new Session(
        database.connect(), new SessionOptions(Long.MAX_VALUE, false, "", false, null))) {
      session.updateAll(List.of(sql), count -> {}, session.newInterrupter());
    }
  }

  private static Connection connect(String url) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", "ann");
    login.setProperty("password", PASSWORD);
    return DriverManager.getConnection(url, login);
  }

  private static String user(Connection connection) throws SQLException {
    try (ResultSet rows = connection.createStatement().executeQuery("SELECT CURRENT_USER")) {
      rows.next();
      return rows.getString(1);
    }
  }

  private static void refused(String url, String reason) {
    assertThatThrownBy(() -> connect(url))
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("08001"));
  }
}
