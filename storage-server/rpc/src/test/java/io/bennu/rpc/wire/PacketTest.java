package io.bennu.rpc.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.ByteReader;
import io.bennu.rpc.proto.SessionProto.Empty;
import io.bennu.rpc.proto.SessionProto.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PacketTest {
  private static final Request PING =
      Request.newBuilder().setPing(Empty.getDefaultInstance()).build();

  private static byte[] packets(List<byte[]> attachments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PacketWriter writer = new PacketWriter();
    for (byte[] attachment : attachments) {
      writer.start(0).put(attachment, 0, attachment.length);
      writer.finish(PING);
      writer.send(out::write);
    }
    return out.toByteArray();
  }

  @Test
  void packetsSurviveAnyCutIntoReads() throws IOException {
    long seed = System.nanoTime();
    System.out.println("PacketTest seed " + seed);
    Random random = new Random(seed);
    List<byte[]> sent = new ArrayList<>();
    for (int size : new int[] {0, 1, 1 << 17, (1 << 17) - 10, 7, 1 << 20, 5_000_000, 40_000, 3}) {
      byte[] attachment = new byte[size];
      random.nextBytes(attachment);
      sent.add(attachment);
    }
    byte[] stream = packets(sent);

    PacketReader reader = new PacketReader(null);
    List<byte[]> received = new ArrayList<>();
    for (int at = 0; at < stream.length; ) {
      int count = Math.min(stream.length - at, 1 + random.nextInt(1 << random.nextInt(18)));
      ByteBuffer piece = ByteBuffer.wrap(stream, at, count);
      for (Packet packet = reader.read(piece); packet != null; packet = reader.read(piece)) {
        assertThat(packet.message(Request.parser())).isEqualTo(PING);
        ByteReader attachment = packet.attachment();
        int length = sent.get(received.size()).length;
        received.add(Arrays.copyOfRange(attachment.array(), attachment.skip(length), length));
        assertThat(attachment.hasMore()).isFalse();
        reader.reuse(attachment.array());
      }
      at += count;
      if (reader.room() > 0 && random.nextBoolean()) {
        int room = reader.room();
        int most = random.nextInt(room);
        assertThat(reader.readDirectly(new ByteArrayInputStream(stream, at, most)))
            .isEqualTo(most > 0);
        at += room - reader.room();
      }
    }
    assertThat(Arrays.deepEquals(received.toArray(), sent.toArray())).isTrue();
  }

  @Test
  void memoryFollowsTheBytesThatCameAndNotTheClaimedLength() {
    long[] admitted = {0};
    PacketReader reader = new PacketReader(new PacketReader.Gate() {
      @Override
      public boolean admit(long bytes) {
        admitted[0] += bytes;
        return true;
      }

      @Override
      public void skipped() {
        throw new AssertionError("Nothing was refused.");
      }
    });
    assertThat(reader.read(ByteBuffer.wrap(packets(List.of(new byte[0]))))).isNotNull();
    assertThat(reader.read(ByteBuffer.wrap(HexFormat.of().parseHex("000010000102030405"))))
        .isNull();
    assertThat(admitted[0]).isBetween(11L, 40L);
  }
}
