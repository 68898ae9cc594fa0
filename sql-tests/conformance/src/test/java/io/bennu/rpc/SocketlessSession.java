package io.bennu.rpc;

import com.google.protobuf.ByteString;
import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Packet;
import io.bennu.rpc.wire.PacketReader;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** The server's end of a session, on the caller's thread. It lies here to reach that class. */
public final class SocketlessSession implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(StorageServer.LOG.getName());

  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Outbox outbox = new Outbox(channel);
  private final MemoryClaim memory = new MemoryClaim(new AtomicLong(), 32 << 20);
  private final PacketReader replies = new PacketReader(null);
  private final List<BennuException> errors = new ArrayList<>();
  private final Session session;

  /** The server logs what it did not expect, and tells its client too little to find the cause. */
  private final Handler unexpected = new StreamHandler() {
    @Override
    public synchronized void publish(LogRecord logged) {
      if (logged.getThrown() != null) {
        errors.add(SqlError.INTERNAL.with(logged.getThrown().toString(), logged.getThrown()));
      }
    }
  };

  public SocketlessSession(Database database) {
    LOG.addHandler(unexpected);
    session = new Session(database.connect(), ByteString.EMPTY, outbox, memory);
    session.welcome(() -> {});
  }

  /**
   * Serves packets that lack their first length, and returns the errors that were answered.
   *
   * @throws BennuException if the server would hang up
   */
  public List<BennuException> serve(List<byte[]> packets) {
    ByteWriter stream = new ByteWriter(256);
    for (byte[] packet : packets) {
      int at = stream.reserve(Integer.BYTES);
      Bytes.setInt(stream.array(), at, packet.length);
      stream.put(packet, 0, packet.length);
    }
    PacketReader requests = new PacketReader(null);
    ByteBuffer in = ByteBuffer.wrap(stream.toArray());
    for (Packet packet = requests.read(in); packet != null; packet = requests.read(in)) {
      session.handle(packet);
      memory.release();
      session.stream();
      takeReplies();
    }
    return errors;
  }

  private void takeReplies() {
    for (ByteBuf sent = channel.readOutbound(); sent != null; sent = channel.readOutbound()) {
      ByteBuffer in = sent.nioBuffer();
      for (Packet packet = replies.read(in); packet != null; packet = replies.read(in)) {
        Reply reply = packet.message(Reply.parser());
        if (reply.hasError()) {
          errors.add(Messages.decodeError(reply.getError()));
        }
      }
      sent.release();
    }
  }

  /** Any thread. */
  public void abort() {
    session.abort();
  }

  @Override
  public void close() {
    LOG.removeHandler(unexpected);
    session.close();
    channel.finishAndReleaseAll();
    outbox.close();
  }
}
