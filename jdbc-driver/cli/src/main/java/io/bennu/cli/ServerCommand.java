package io.bennu.cli;

import io.bennu.api.Database;
import io.bennu.avatica.AvaticaServer;
import io.bennu.cli.secure.Listening;
import io.bennu.cli.secure.TlsFolder;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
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

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The database's folder, created on first use.")
  Path data = Path.of("");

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
      description = "Also serves the web console on this port.")
  @Nullable
  Integer httpPort;

  @Mixin
  Help help = new Help();

  ServerCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Listening listening = new TlsFolder(data).listening(new InetSocketAddress(listen, port));
    Endpoint endpoint = listening.endpoint();
    try (Database database = Engine.open(data);
        StorageServer server = StorageServer.start(database, endpoint);
        AvaticaServer avatica = avaticaPort == null
            ? null
            : AvaticaServer.start(database, endpoint.withPort(avaticaPort));
        ConsoleServer console =
            httpPort == null ? null : ConsoleServer.start(database, endpoint.withPort(httpPort));
        StopSignals stop = new StopSignals()) {
      streams.out().write("Bennu is ready at " + listening.storageUrl(server.port()) + "\n");
      if (avatica != null) {
        streams.out().write("Avatica is ready at " + listening.thinUrl(avatica.port()) + "\n");
      }
      if (console != null) {
        streams.out().write("The console is ready at " + listening.httpUrl(console.port()) + "\n");
      }
      streams.out().flush();
      stop.await();
    }
    return ExitCode.OK;
  }
}
