package io.bennu.rpc.client;

import com.google.protobuf.MessageLite;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.proto.SessionProto.Hello;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Packet;
import io.bennu.rpc.wire.PacketReader;
import io.bennu.rpc.wire.PacketWriter;
import io.bennu.rpc.wire.Preamble;
import io.bennu.rpc.wire.Protocol;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Packets over one carrier. One thread at a time, except for {@link #close}. */
final class Link {
  private static final int READ_BYTES = 16 << 10;

  /** A packet from the server. */
  record Received(Reply reply, ByteReader attachment) {}

  private final Carrier carrier;
  private final byte[] readBuffer = new byte[READ_BYTES];
  private final ByteBuffer unread = ByteBuffer.wrap(readBuffer, 0, 0);
  private final PacketReader reader = new PacketReader(null);
  private final PacketWriter writer = new PacketWriter();
  private final PacketWriter.Sink<IOException> sink;

  Link(Carrier carrier) {
    this.carrier = carrier;
    sink = carrier::write;
  }

  /** Connects, and returns the answer to the hello. On failure the link is closed. */
  Reply greet(String name, Hello hello, Duration timeout) {
    Alarm alarm = new Alarm(timeout, this::close);
    try {
      Reply reply = exchangeGreetings(hello);
      if (alarm.stop()) {
        throw new IOException("too late");
      }
      return reply;
    } catch (IOException | BennuException e) {
      close();
      boolean late = alarm.stop();
      if (!late && e instanceof BennuException said && said.error() == SqlError.CANNOT_CONNECT) {
        throw said;
      }
      Exception cause =
          late ? new TimeoutException("no answer in " + timeout.toMillis() + " ms") : e;
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot connect to %s (%s). Check that a Bennu server is running there."
              .formatted(name, describe(cause)),
          cause);
    }
  }

  private Reply exchangeGreetings(Hello hello) throws IOException {
    carrier.connect();
    start(0);
    finish(hello);
    // In one piece, so that the server wakes once.
    ByteArrayOutputStream greeting = new ByteArrayOutputStream();
    greeting.writeBytes(Preamble.bytes());
    writer.send(greeting::write);
    carrier.write(greeting.toByteArray(), 0, greeting.size());
    Preamble preamble = new Preamble();
    while (!preamble.isComplete()) {
      fill();
      preamble.read(unread);
    }
    if (preamble.version() != Protocol.VERSION) {
      throw new IOException("it speaks version %d of the protocol, and this driver version %d"
          .formatted(preamble.version(), Protocol.VERSION));
    }
    return receive().reply();
  }

  static String describe(Throwable failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    return failure.getMessage() == null
        ? failure.toString()
        : failure.getMessage().replaceFirst("\\.$", "");
  }

  /** A new link to the server that this one has greeted. */
  Link another() {
    return new Link(carrier.another());
  }

  /** See {@link PacketWriter#start}. */
  ByteWriter start(int expectedBytes) {
    return writer.start(expectedBytes);
  }

  void finish(MessageLite message) {
    writer.finish(message);
  }

  void send() throws IOException {
    writer.send(sink);
  }

  Received receive() throws IOException {
    Packet packet = reader.read(unread);
    while (packet == null) {
      fill();
      packet = reader.read(unread);
    }
    return new Received(packet.message(Reply.parser()), packet.attachment());
  }

  /** See {@link PacketReader#reuse}. */
  void reuse(Received packet) {
    reader.reuse(packet.attachment().array());
  }

  private void fill() throws IOException {
    InputStream in = carrier.input();
    if (reader.room() == 0) {
      carrier.expectPacket();
    }
    int count;
    if (reader.room() >= READ_BYTES) {
      count = reader.readDirectly(in) ? 0 : -1;
    } else {
      count = in.read(readBuffer);
    }
    if (count < 0) {
      throw new EOFException("the other side closed the connection");
    }
    unread.position(0).limit(count);
  }

  void close() {
    carrier.close();
  }
}
