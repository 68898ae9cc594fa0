package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.PATIENCE;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.connect;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.bennu.api.Cursor;
import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.MockDatabase.Then;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Hello;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.PacketWriter;
import io.bennu.rpc.wire.Preamble;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Each side meets a peer that does not speak the protocol. */
class GarbageTest extends ServedMock {
  private static final byte[] HELLO = join(Preamble.bytes(), packet(Hello.getDefaultInstance()));
  private static final byte[] NEXT_VERSION = "BENNU\0\0\2".getBytes(UTF_8);

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      out.writeBytes(part);
    }
    return out.toByteArray();
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  private static byte[] packet(MessageLite message) {
    return packet(message, attachment -> {});
  }

  private static byte[] packet(MessageLite message, Consumer<ByteWriter> attach) {
    PacketWriter writer = new PacketWriter();
    attach.accept(writer.start(0));
    writer.finish(message);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writer.send(out::write);
    return out.toByteArray();
  }

  /** Returns all that the server says until it closes the connection. */
  private String tell(byte[] bytes, boolean thenLeave) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.setSoTimeout((int) PATIENCE.toMillis());
      socket.getOutputStream().write(bytes);
      if (thenLeave) {
        socket.shutdownOutput();
      }
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void theServerClosesOnlyTheConnectionThatSentGarbage() throws Exception {
    assertThat(tell("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8), false)).isEmpty();
    assertThat(tell(NEXT_VERSION, false)).isEqualTo("BENNU\0\0\1");
    assertThat(tell(join(Preamble.bytes(), hex("00000100")), false))
        .contains("more than 4096 bytes");
    assertThat(tell(join(HELLO, hex("ffffff7f")), false)).contains("claims 2147483647 bytes");
    assertThat(tell(join(HELLO, hex("01000080")), false)).contains("claims 2147483649 bytes");
    assertThat(tell(join(HELLO, hex("00000000")), false)).contains("longer than its packet");
    assertThat(tell(join(HELLO, hex("05000000ff01000000")), false)).contains("malformed");
    eventually("their sessions have ended", () -> database.sessions.get() == 1);
    assertUsable(store);
  }

  @Test
  void theServerClosesASilentConnection() throws Exception {
    restart(new ServerLimits(10, 1 << 20, Duration.ofSeconds(1), PATIENCE));
    assertThat(tell("BEN".getBytes(UTF_8), false)).isEmpty();
    assertUsable(store);
  }

  @Test
  void silentConnectionsMakeRoomForAClientOldestFirst() throws Exception {
    ServerLimits limits = new ServerLimits(2, 1 << 20, Duration.ofHours(1), PATIENCE);
    restart(limits);
    List<Socket> silent = new ArrayList<>();
    try {
      while (silent.size() < limits.connections()) {
        silent.add(new Socket(InetAddress.getLoopbackAddress(), server.port()));
      }
      try (Store late = Fixtures.connect(server.port())) {
        assertUsable(late);
      }
      assertThat(silent.get(0).getInputStream().read()).isEqualTo(-1);
      assertUsable(store);
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  @Test
  void requestsThatMakeNoSenseAreAnswered() throws Exception {
    SessionProto.Open.Builder open = SessionProto.Open.newBuilder().setCursor(1);
    Request commit = Request.newBuilder()
        .setCommit(SessionProto.Commit.newBuilder()
            .addWrites(SessionProto.Write.newBuilder().setKind("UPSERT").addColumnIds(0)))
        .build();
    String answers = tell(
        join(
            HELLO,
            packet(Request.getDefaultInstance()),
            packet(Request.newBuilder().setOpen(open.setPlanSlot(9)).build()),
            packet(Request.newBuilder().setOpen(open.setPlanSlot(-1)).build()),
            packet(commit, rows -> {
              rows.putCount(2_000_000_000);
              rows.putCount(1);
              rows.reserve(10);
            })),
        true);
    assertThat(answers)
        .containsSubsequence(
            "does not know the request", "slot 9 is empty", "no plan slot -1", "OUT_OF_MEMORY");
    assertThat(database.commits).hasValue(0);
  }

  @Test
  void randomPacketsHarmNoOtherSession() throws Exception {
    long seed = System.nanoTime();
    System.out.println("GarbageTest seed " + seed);
    Random random = new Random(seed);
    for (int i = 0; i < 50; i++) {
      byte[] noise = new byte[1 + random.nextInt(40)];
      random.nextBytes(noise);
      byte[] framed = join(new byte[] {(byte) (noise.length + 4), 0, 0, 0}, noise, new byte[] {
        (byte) noise.length, 0, 0, 0
      });
      assertThat(tell(join(HELLO, framed), true)).startsWith("BENNU");
    }
    eventually("their sessions have ended", () -> database.sessions.get() == 1);
    assertUsable(store);
  }

  @Test
  void aCancelWithTheWrongSecretDoesNothing() throws Exception {
    Future<Cursor> reading = inBackground(() -> open(-1, Then.HANG));
    eventually("the server hangs", () -> database.hanging.get() == 1);
    Hello cancel = Hello.newBuilder()
        .setCancel(SessionProto.Cancel.newBuilder()
            .setSecret(ByteString.copyFrom(new byte[16]))
            .setCursor(1))
        .build();
    tell(join(Preamble.bytes(), packet(cancel)), false);
    Fixtures.settle();
    assertThat(reading).isNotDone();
  }

  /** Runs a check against a port on which something says these bytes, and then nothing. */
  private static void withImpostor(byte[] answer, IntConsumer check) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Future<Socket> accepted = inBackground(() -> {
        Socket socket = listener.accept();
        socket.getOutputStream().write(answer);
        return socket;
      });
      check.accept(listener.getLocalPort());
      Fixtures.result(accepted).close();
    }
  }

  private static void assertCannotConnect(byte[] answer, Duration timeout, String reason)
      throws Exception {
    withImpostor(
        answer,
        port -> assertFails(SqlError.CANNOT_CONNECT, () -> connect(port, timeout))
            .contains("127.0.0.1:" + port, reason));
  }

  @Test
  void theClientNamesWhatIsWrongWithThePort() throws Exception {
    assertCannotConnect("HTTP/1.1 400 Bad Request\r\n".getBytes(UTF_8), PATIENCE, "not Bennu's");
    assertCannotConnect(NEXT_VERSION, PATIENCE, "version 2");
    assertCannotConnect(join(Preamble.bytes(), hex("ffffff7f")), PATIENCE, "claims");
    assertCannotConnect(new byte[0], Duration.ofMillis(400), "no answer in 400 ms");
    assertCannotConnect(
        join(Preamble.bytes(), hex("0001")), Duration.ofMillis(400), "no answer in 400 ms");
  }

  @Test
  void garbageAfterTheGreetingEndsTheClientsConnection() throws Exception {
    byte[] welcome = join(
        Preamble.bytes(),
        packet(Reply.newBuilder()
            .setWelcome(SessionProto.Welcome.getDefaultInstance())
            .build()));
    for (byte[] garbage :
        new byte[][] {hex("ffffff7f"), packet(Reply.newBuilder().setCursor(9).build())}) {
      withImpostor(join(welcome, garbage), port -> {
        try (Store fooled = connect(port)) {
          assertFails(SqlError.CONNECTION_LOST, () -> fooled.estimateRows(1))
              .contains("Not Bennu's protocol");
          assertFails(SqlError.CONNECTION_LOST, fooled::snapshot);
        }
      });
    }
  }
}
