package io.bennu.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bennu.bench.report.Names;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Unit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the machine itself takes for the least that a remote call or a forced commit must do. */
record Floors(double roundTripNanos, double syncNanos, double remoteSyncNanos) {
  private interface Step {
    void run() throws IOException;
  }

  private static final int MESSAGE_BYTES = 128;
  private static final int LOG_BYTES = 1 << 20;

  /** A sync is no floor for commits that are not forced. */
  List<Figure> figures(boolean forced) {
    List<Figure> figures = List.of(
        Figure.of(Names.ROUND_TRIP, Names.MACHINE, roundTripNanos, Unit.NANOS),
        Figure.of(Names.SYNC, Names.MACHINE, syncNanos, Unit.NANOS),
        Figure.of(Names.REMOTE_SYNC, Names.MACHINE, remoteSyncNanos, Unit.NANOS));
    return forced ? figures : figures.subList(0, 1);
  }

  /** The file is written in full first, so that a sync need not record a new length. */
  static Floors measure(Path dir, Duration box) throws IOException {
    try (Workspace space = new Workspace(dir);
        FileChannel log = FileChannel.open(space.folder().resolve("log"), CREATE_NEW, WRITE)) {
      log.write(ByteBuffer.allocate(LOG_BYTES));
      log.force(true);
      ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES);
      Step sync = () -> {
        log.position(log.position() % LOG_BYTES).write(message.clear());
        log.force(false);
      };
      return new Floors(roundTrip(box, () -> {}), mean(box, sync), roundTrip(box, sync));
    }
  }

  /**
   * One byte each way between two threads, on blocking TCP sockets, with some work at the far end.
   */
  private static double roundTrip(Duration box, Step work) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, listener.getLocalPort())) {
      Socket server = listener.accept();
      new Thread(() -> echo(server, work)).start();
      client.setTcpNoDelay(true);
      return mean(box, () -> {
        client.getOutputStream().write(1);
        if (client.getInputStream().read() != 1) {
          throw new IOException("the loopback echo stopped");
        }
      });
    }
  }

  private static void echo(Socket socket, Step work) {
    try (socket) {
      socket.setTcpNoDelay(true);
      for (int got = socket.getInputStream().read();
          got >= 0;
          got = socket.getInputStream().read()) {
        work.run();
        socket.getOutputStream().write(got);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The second of two rounds; the first warms up. */
  private static double mean(Duration box, Step step) throws IOException {
    round(box.dividedBy(2), step);
    return round(box, step);
  }

  private static double round(Duration box, Step step) throws IOException {
    long start = System.nanoTime();
    long count = 0;
    do {
      step.run();
      count++;
    } while (System.nanoTime() - start < box.toNanos());
    return (double) (System.nanoTime() - start) / count;
  }
}
