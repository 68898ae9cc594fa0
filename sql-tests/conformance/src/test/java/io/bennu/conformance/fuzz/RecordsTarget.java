package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.management.ThreadMXBean;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.Reply;
import io.bennu.engine.disk.EntryKind;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An input is the number of a codec, and bytes for it. They must be refused, or decode within
 * memory in proportion to them, to something whose own bytes decode to the same.
 */
final class RecordsTarget implements FuzzTarget {
  /**
   * Each decodes its input, and encodes the result. Replies are read as strictly as requests, since
   * Jazzer compares the keys of maps, and fails on a name with a null in it.
   */
  private static final List<UnaryOperator<byte[]>> CODECS = List.of(
      of(Messages.PLAN),
      of(Messages.CHANGE),
      of(Messages.DDL),
      of(RecordCodec.foreign(TableSchema.class)),
      of(RecordCodec.foreign(CatalogObject.class)),
      of(Messages.ADMIN_REQUEST),
      of(RecordCodec.foreign(AdminReply.class)),
      of(Call.CODEC),
      of(RecordCodec.foreign(Reply.class)),
      bytes -> Messages.encodeValues(Messages.decodeValues(ByteString.copyFrom(bytes)))
          .toByteArray(),
      bytes -> CellMessages.encode(CellMessages.decodeScan(ByteString.copyFrom(bytes)))
          .toByteArray(),
      bytes -> {
        ByteWriter out = new ByteWriter(64);
        CellMessages.put(CellMessages.getRows(new ByteReader(bytes), size -> {}), out);
        return out.toArray();
      },
      bytes -> {
        ByteWriter out = new ByteWriter(64);
        BatchCodec.write(BatchCodec.read(new ByteReader(bytes), Batch.MAX_ROWS), out);
        return out.toArray();
      });

  /** Ten bytes may stand for a column of a full batch. */
  private static final long MEMORY_PER_BYTE = 4 << 10;

  private static final long MEMORY_TO_START = 1 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static <T> UnaryOperator<byte[]> of(RecordCodec<T> codec) {
    return bytes -> codec.toBytes(codec.fromBytes(bytes));
  }

  /** Each part of the other targets' seeds, for each codec that would write it just so. */
  @Override
  public List<byte[]> seeds() throws Exception {
    List<byte[]> parts = new ArrayList<>();
    new ThinTarget().seeds().forEach(calls -> parts.addAll(Requests.split(calls)));
    for (byte[] packets : new WireTarget().seeds()) {
      for (byte[] packet : Requests.split(packets)) {
        parts.addAll(partsOf(packet));
      }
    }
    Sample.IMAGE.entries().forEach(EntryKind.OBJECT.prefix(), (key, object) -> parts.add(object));
    parts.add(Reply.CODEC.toBytes(new Reply(null, new Reply.Type(DataType.DECIMAL), null)));
    return parts.stream()
        .map(ByteString::copyFrom)
        .distinct()
        .flatMap(part -> IntStream.range(0, CODECS.size())
            .filter(codec -> !part.isEmpty()
                && Arrays.equals(
                    recoded(CODECS.get(codec), part.toByteArray()), part.toByteArray()))
            .mapToObj(codec -> Requests.numbered(codec, part.toByteArray())))
        .toList();
  }

  private static List<byte[]> partsOf(byte[] packet) throws IOException {
    int end = packet.length - Integer.BYTES;
    int start = end - Bytes.getInt(packet, end);
    Request request = Request.parser().parseFrom(packet, start, end - start);
    ByteReader attached = new ByteReader(packet, 0, start);
    if (request.hasMutate()) {
      var unused = CellMessages.getName(attached);
    }
    return Stream.of(
            ByteString.copyFrom(packet, attached.position(), start - attached.position()),
            request.getOpen().getPlan(),
            request.getOpen().getParameters(),
            request.getChange().getPlan(),
            request.getReadCells().getPlan(),
            request.getDefine().getDdl(),
            request.getAdminister())
        .map(ByteString::toByteArray)
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    UnaryOperator<byte[]> codec = CODECS.get(Byte.toUnsignedInt(input[0]) % CODECS.size());
    byte[] given = Arrays.copyOfRange(input, 1, input.length);
    byte[] written = recoded(codec, given);
    // The first time may have loaded classes.
    long before = THREADS.getCurrentThreadAllocatedBytes();
    byte[] again = recoded(codec, given);
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    assertThat(again).isEqualTo(written);
    assertThat(allocated).isLessThan(MEMORY_TO_START + MEMORY_PER_BYTE * input.length);
    if (written != null) {
      assertThat(codec.apply(written)).isEqualTo(written);
    }
    return written != null;
  }

  /** Null if the bytes are refused. */
  private static byte[] recoded(UnaryOperator<byte[]> codec, byte[] bytes) {
    try {
      return codec.apply(bytes);
    } catch (BennuException e) {
      Trial.assertDeliberate(e);
      return null;
    }
  }
}
