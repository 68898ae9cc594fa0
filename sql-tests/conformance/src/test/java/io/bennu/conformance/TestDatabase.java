package io.bennu.conformance;

import io.bennu.api.Database;
import io.bennu.avatica.AvaticaServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A fresh, empty database behind one kind of URL. Close its connections before closing it. */
public final class TestDatabase implements AutoCloseable {
  /** The kinds of URL. */
  public enum Kind {
    MEM,
    FILE,
    SERVER,
    /** The thin driver. */
    AVATICA,
    /** Simulated, unless {@code -Dbennu.cluster} names another class of {@link Cluster}. */
    CLUSTER
  }

  /** An empty database in a cluster, which a public constructor without arguments makes. */
  public interface Cluster extends AutoCloseable {
    String url();

    /** Forgets what clients hold in memory, and what servers do if it can. */
    void restart();

    @Override
    void close();
  }

  private final Kind kind;
  private final Path folder = Files.createTempDirectory("bennu-test");
  private final Deque<AutoCloseable> server = new ArrayDeque<>();
  private final String url;
  private int port;
  private Cluster cluster;

  private TestDatabase(Kind kind) throws Exception {
    this.kind = kind;
    url = switch (kind) {
      case MEM -> "jdbc:bennu:mem:" + UUID.randomUUID();
      case FILE -> "jdbc:bennu:file:" + folder;
      case SERVER, AVATICA -> serve();
      case CLUSTER -> startCluster();
    };
  }

  /** By name, as other modules compile this class without any cluster. */
  private String startCluster() throws ReflectiveOperationException {
    String type =
        System.getProperty("bennu.cluster", "io.bennu.conformance.cluster.SimulatedDatabase");
    cluster = Class.forName(type).asSubclass(Cluster.class).getConstructor().newInstance();
    server.push(cluster);
    return cluster.url();
  }

  /**
   * The kinds that tests run on: all but the cluster, or those that {@code -Dbennu.kinds} lists.
   */
  public static List<Kind> kinds() {
    return Arrays.stream(
            System.getProperty("bennu.kinds", "MEM,FILE,SERVER,AVATICA").split(","))
        .map(Kind::valueOf)
        .toList();
  }

  /** One behind the thin driver, in a server that is closed with it and cannot be restarted. */
  TestDatabase(String thinUrl, AutoCloseable running) throws IOException {
    kind = Kind.AVATICA;
    url = thinUrl;
    server.push(running);
  }

  public static TestDatabase create(Kind kind) {
    try {
      return new TestDatabase(kind);
    } catch (Exception e) {
      throw new IllegalStateException("Cannot make a " + kind + " database", e);
    }
  }

  /** One of each kind, each made when it is reached. JUnit closes test arguments after use. */
  public static Stream<TestDatabase> ofEveryKind() {
    return kinds().stream().map(TestDatabase::create);
  }

  private String serve() throws Exception {
    Database database = Engine.open(folder);
    server.push(database);
    if (kind == Kind.AVATICA) {
      AvaticaServer started = AvaticaServer.start(database, port);
      server.push(started);
      port = started.port();
      return "jdbc:bennu:avatica:http://127.0.0.1:" + port;
    }
    StorageServer started = StorageServer.start(
        database, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.push(started);
    port = started.port();
    return "jdbc:bennu://127.0.0.1:" + port;
  }

  private void stopServer() throws Exception {
    while (!server.isEmpty()) {
      server.pop().close();
    }
  }

  /** Makes the next connection read the folder afresh, at the same URL. */
  public void restart() throws Exception {
    if (kind == Kind.CLUSTER) {
      cluster.restart();
      return;
    }
    stopServer();
    // This fails if anything still has the folder open.
    Engine.open(folder).close();
    if (kind == Kind.SERVER || kind == Kind.AVATICA) {
      serve();
    }
  }

  /** The thin driver's SQL is planned in the server, which loads no class for a client. */
  public boolean runsJavaFunctions() {
    return kind != Kind.AVATICA;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isCluster() {
    return kind == Kind.CLUSTER;
  }

  public int maxKeyBytes() {
    return isCluster() ? 32_000 : 65_536;
  }

  public String url() {
    return url;
  }

  /** Each property is written as {@code NAME=VALUE}. */
  public Connection connect(String... properties) throws SQLException {
    return DriverManager.getConnection(url + ";" + String.join(";", properties));
  }

  @Override
  public void close() throws Exception {
    stopServer();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
