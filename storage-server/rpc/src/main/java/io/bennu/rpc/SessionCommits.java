package io.bennu.rpc;

import io.bennu.api.Commit;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.Shapes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes a session's writes within its memory claim, commits them, and answers. */
final class SessionCommits {
  private final Store store;
  private final SessionSnapshots snapshots;
  private final Outbox outbox;
  private final MemoryClaim memory;
  private @Nullable Staging staging;

  SessionCommits(Store store, SessionSnapshots snapshots, Outbox outbox, MemoryClaim memory) {
    this.store = store;
    this.snapshots = snapshots;
    this.outbox = outbox;
    this.memory = memory;
  }

  void stage(SessionProto.Stage request, ByteReader batches) {
    if (request.getFirst()) {
      dropStaged();
      staging = store.stage();
    }
    Staging staged = staging;
    long number = 0;
    if (request.hasDrop()) {
      dropStaged();
    } else if (staged == null) {
      throw Protocol.violation("no commit is being staged");
    } else if (request.hasAdd()) {
      staged.add(decode(request.getAdd(), batches).writes());
    } else if (request.hasCommit()) {
      Snapshot reads = snapshots.get(request.getCommit().getReads());
      number = committing(() -> staged.commit(request.getCommit().getTimestamp(), reads));
    } else if (request.hasCheck()) {
      staged.check();
    } else {
      throw Shapes.unknown("step of a staged commit");
    }
    outbox.send(Reply.newBuilder().setNumber(number).build());
  }

  void dropStaged() {
    if (staging != null) {
      staging.close();
      staging = null;
    }
  }

  void mutate(ByteReader in) {
    TableName table = CellMessages.getName(in);
    List<RowMutation> rows = CellMessages.getRows(in, memory::add);
    Protocol.checkCommitSize(RowMutation.byteSize(rows));
    Mutated outcome = committing(() -> store.mutate(table, rows));
    outbox.send(Reply.newBuilder()
        .setNumber(outcome.timestamp())
        .addAllHeld(outcome.held())
        .addAllSums(outcome.sums())
        .build());
  }

  void check(SessionProto.Commit request, ByteReader batches) {
    store.check(decode(request, batches).writes());
  }

  void commit(SessionProto.Commit request, ByteReader batches) {
    Commit commit = decode(request, batches);
    outbox.send(
        Reply.newBuilder().setNumber(committing(() -> store.commit(commit))).build());
    releaseUnlessKept(request.getReads(), request);
    for (int i = 0; i < request.getWritesCount(); i++) {
      releaseUnlessKept(request.getWrites(i).getReadAt(), request);
    }
  }

  private void releaseUnlessKept(long snapshot, SessionProto.Commit commit) {
    if (snapshot != commit.getKeeps()) {
      snapshots.release(snapshot);
    }
  }

  static <T> T committing(Supplier<T> work) {
    try {
      return work.get();
    } catch (BennuException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      StorageServer.LOG.log(Level.ERROR, "A commit failed unexpectedly", e);
      throw SqlError.COMMIT_OUTCOME_UNKNOWN.with("The server failed with " + e
          + " during a commit. Read the rows to see if it took effect.");
    }
  }

  private Commit decode(SessionProto.Commit request, ByteReader batches) {
    List<Write> writes = new ArrayList<>(request.getWritesCount());
    long bytes = 0;
    for (SessionProto.Write write : request.getWritesList()) {
      memory.add(BatchCodec.memoryToRead(batches));
      Batch rows = BatchCodec.read(batches, Integer.MAX_VALUE - 1);
      if (rows.width() == 0 || rows.width() != write.getColumnIdsCount()) {
        throw Protocol.violation("a write's rows do not match its columns");
      }
      bytes += rows.byteSize();
      writes.add(new Write(
          write.getTableId(),
          write.getTableVersion(),
          Messages.named(Write.Kind.class, write.getKind()),
          write.getColumnIdsList(),
          rows,
          snapshots.get(write.getReadAt()),
          write.getViaCount() == 0
              ? List.of()
              : write.getViaList().stream()
                  .map(via -> new ObjectVersion(via.getId(), via.getVersion()))
                  .toList(),
          Messages.decodeColumns(write.getDynamic())));
    }
    Protocol.checkCommitSize(bytes);
    // Packed and dictionary-coded values take their full size once the store has copied them.
    memory.raiseTo(bytes);
    return new Commit(writes, request.getTimestamp(), snapshots.get(request.getReads()));
  }
}
