package io.bennu.cli;

import static java.util.Objects.requireNonNull;

import io.bennu.api.activity.Sessions;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.AvaticaServer;
import io.bennu.cli.monitor.MonitorPages;
import io.bennu.cli.monitor.ServerLog;
import io.bennu.cli.secure.Listening;
import io.bennu.cli.secure.TlsFolder;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.engine.MonitoredDatabase;
import io.bennu.jdbc.SharedDatabase;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(name = "server", description = "Serves a database, until SIGTERM or Ctrl-C.")
final class ServerCommand implements Callable<Integer> {
  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 0xFFFF) {
        throw new TypeConversionException("a port is a number from 0 to 65535");
      }
      return Integer.valueOf(text);
    }
  }

  private final Streams streams;

  @Mixin
  StoreOptions store = new StoreOptions();

  @Mixin
  Credentials credentials;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description = "${DEFAULT-VALUE} by default, or 0.0.0.0 for all of this machine's. Any but"
          + " loopback needs 'bennu secure' first.")
  String listen = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      converter = Port.class,
      description = "The port, ${DEFAULT-VALUE} by default. With 0, a free one is chosen.")
  int port = 7477;

  @Option(
      names = "--avatica-port",
      paramLabel = "N",
      converter = Port.class,
      description = "Also serves Avatica's clients and the thin driver, over HTTP on this port.")
  @Nullable
  Integer avaticaPort;

  @Option(
      names = "--http-port",
      paramLabel = "N",
      converter = Port.class,
      description = "Also serves the web console, /metrics and /health on this port.")
  @Nullable
  Integer httpPort;

  @Option(
      names = "--slow-query-ms",
      paramLabel = "N",
      description = "A statement that takes this long is logged, and kept in SYSTEM.SLOW_QUERIES."
          + " ${DEFAULT-VALUE} by default.")
  int slowMillis = Sessions.DEFAULT_SLOW_MILLIS;

  @Mixin
  Help help = new Help();

  ServerCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (slowMillis < 0) {
      throw SqlError.BAD_ARGUMENT.with(
          "--slow-query-ms is " + slowMillis + ". It must be 0 or more.");
    }
    Path data = store.folder();
    if (data != null && credentials.isGiven()) {
      throw store.misuse("A server logs in only to a cluster, and not to a folder");
    }
    InetSocketAddress address = new InetSocketAddress(listen, port);
    TlsFolder tls = store.tls();
    Listening listening = tls == null ? Listening.inClear(address) : tls.listening(address);
    try (ServerLog log = new ServerLog(streams.err())) {
      try (MonitoredDatabase database = data == null ? openCluster() : Engine.open(data)) {
        database.monitor().sessions().setSlowFrom(Duration.ofMillis(slowMillis));
        database.monitor().sessions().setListener(log);
        serve(database, listening, log);
      }
      log.stopped();
    }
    return ExitCode.OK;
  }

  private MonitoredDatabase openCluster() throws IOException, SQLException {
    return (MonitoredDatabase) credentials.open(store.url(), SharedDatabase::open);
  }

  /** The lines that say it is ready come before any of the log, as scripts wait for the first. */
  private void serve(MonitoredDatabase database, Listening listening, ServerLog log)
      throws IOException, InterruptedException {
    Path data = store.folder();
    Endpoint endpoint = listening.endpoint();
    try (MonitorPages pages = httpPort == null ? null : new MonitorPages(database.monitor(), data);
        StorageServer server = StorageServer.start(database, endpoint);
        AvaticaServer avatica = avaticaPort == null
            ? null
            : AvaticaServer.start(database, endpoint.withPort(avaticaPort));
        ConsoleServer console = httpPort == null
            ? null
            : ConsoleServer.start(
                database, endpoint.withPort(httpPort), requireNonNull(pages).byPath());
        StopSignals stop = new StopSignals()) {
      streams.out().write("Bennu is ready at " + listening.storageUrl(server.port()) + "\n");
      if (avatica != null) {
        streams.out().write("Avatica is ready at " + listening.thinUrl(avatica.port()) + "\n");
      }
      if (console != null) {
        streams.out().write("The console is ready at " + listening.httpUrl(console.port()) + "\n");
      }
      streams.out().flush();
      log.started(
          database.monitor(), data == null ? store.url() : data.toAbsolutePath().toString());
      stop.await();
      log.stopping(database.monitor());
    }
  }
}
