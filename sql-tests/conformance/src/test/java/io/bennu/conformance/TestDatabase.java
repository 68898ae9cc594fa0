package io.bennu.conformance;

import io.bennu.api.Database;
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
import java.util.UUID;
import java.util.stream.Stream;

/** A fresh, empty database behind one kind of URL. Close its connections before closing it. */
public final class TestDatabase implements AutoCloseable {
  /** The kinds of URL. */
  public enum Kind {
    MEM,
    FILE,
    SERVER
  }

  private final Kind kind;
  private final String url;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  private TestDatabase(Kind kind) throws Exception {
    this.kind = kind;
    url = switch (kind) {
      case MEM -> "jdbc:bennu:mem:" + UUID.randomUUID();
      case FILE -> "jdbc:bennu:file:" + newFolder();
      case SERVER -> "jdbc:bennu://127.0.0.1:" + serve(newFolder());
    };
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
    return Arrays.stream(Kind.values()).map(TestDatabase::create);
  }

  private Path newFolder() throws IOException {
    Path folder = Files.createTempDirectory("bennu-test");
    resources.push(() -> {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    });
    return folder;
  }

  private int serve(Path folder) throws Exception {
    Database database = Engine.open(folder);
    resources.push(database);
    StorageServer server =
        StorageServer.start(database, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    resources.push(server);
    return server.port();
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
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
