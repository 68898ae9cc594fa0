package io.bennu.rpc.client;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BatchCodec;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import java.util.List;
import java.util.function.Consumer;

/** Starts the requests that have values to write attached. */
record WriteRequests(Conversation conversation, RemoteSnapshots snapshots) {
  /** Whether they had better be staged, so that the server need not hold them all at once. */
  static boolean isLarge(List<Write> writes) {
    long bytes = 0;
    for (int i = 0; i < writes.size(); i++) {
      bytes += writes.get(i).rows().byteSize();
    }
    return bytes > 2L * RemoteStaging.REQUEST_BYTES;
  }

  void start(TableName table, List<RowMutation> rows) {
    attach(RowMutation.byteSize(rows), out -> {
      CellMessages.put(table, out);
      CellMessages.put(rows, out);
    });
  }

  /** Starts a request with the commit's rows, and returns the message that describes them. */
  SessionProto.Commit.Builder start(Commit commit) {
    SessionProto.Commit.Builder message = SessionProto.Commit.newBuilder()
        .setTimestamp(commit.timestamp())
        .setKeeps(snapshots.kept())
        .setReads(snapshots.id(commit.reads()));
    long bytes = 0;
    for (Write write : commit.writes()) {
      SessionProto.Write.Builder described = SessionProto.Write.newBuilder()
          .setTableId(write.tableId())
          .setTableVersion(write.tableVersion())
          .setKind(write.kind().name())
          .addAllColumnIds(write.columnIds())
          .setDynamic(Messages.encodeColumns(write.dynamic()))
          .setReadAt(snapshots.id(write.readAt()));
      for (ObjectVersion view : write.via()) {
        described.addVia(SessionProto.Via.newBuilder().setId(view.id()).setVersion(view.version()));
      }
      message.addWrites(described);
      bytes += write.rows().byteSize();
    }
    attach(bytes, out -> commit.writes().forEach(write -> BatchCodec.write(write.rows(), out)));
    return message;
  }

  private void attach(long bytes, Consumer<ByteWriter> values) {
    Protocol.checkCommitSize(bytes);
    try {
      // An eighth more holds the NULL flags and the message, so a large buffer is not regrown.
      values.accept(conversation.start((int) (bytes + bytes / 8)));
    } catch (OutOfMemoryError e) {
      throw SqlError.OUT_OF_MEMORY.with(
          "There is no memory to send a commit of %d MB. Commit fewer rows at a time, or raise -Xmx."
              .formatted(bytes >> 20),
          e);
    }
  }
}
