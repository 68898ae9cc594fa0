package io.bennu.rpc;

import com.google.protobuf.ByteString;
import io.bennu.api.Commit;
import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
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
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Packet;
import io.bennu.rpc.wire.Protocol;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one client's requests on its Store, in order, on its event loop. */
final class Session {
  private static final Duration PING_TIMEOUT = Duration.ofSeconds(30);

  /** A large value is copied twice: into its message, and out of it. */
  private static final int MESSAGE_EXPANSION = 2;

  private final Store store;
  private final ByteString secret;
  private final Outbox outbox;
  private final MemoryClaim memory;
  private final Canceller canceller;
  private final SessionPlans plans;
  private final SessionCursors cursors;
  private final Map<Long, Snapshot> snapshots = new HashMap<>();
  private final AtomicBoolean aborted = new AtomicBoolean();

  Session(Store store, ByteString secret, Outbox outbox, MemoryClaim memory) {
    this.store = store;
    this.secret = secret;
    this.outbox = outbox;
    this.memory = memory;
    canceller = new Canceller(store);
    plans = new SessionPlans(store);
    cursors = new SessionCursors(canceller, outbox);
  }

  ByteString secret() {
    return secret;
  }

  Canceller canceller() {
    return canceller;
  }

  void welcome() {
    outbox.send(Reply.newBuilder()
        .setWelcome(
            SessionProto.Welcome.newBuilder().setDatabaseId(store.databaseId()).setSecret(secret))
        .build());
  }

  /** A failed request is answered with its error. If this throws, the connection must end. */
  void handle(Packet packet) {
    if (!memory.tryAdd((long) MESSAGE_EXPANSION * packet.messageLength())) {
      outbox.sendError(memory.refusal());
      return;
    }
    Request request = packet.message(Request.parser());
    try {
      for (int i = 0; i < request.getTakeSnapshotsCount(); i++) {
        snapshot(request.getTakeSnapshots(i));
      }
      run(request, packet);
    } catch (RuntimeException | Error e) {
      if (request.hasFetch() || request.hasReleaseSnapshot()) {
        throw e;
      }
      outbox.sendError(e);
    }
  }

  private void run(Request request, Packet packet) {
    switch (request.getKindCase()) {
      case OPEN -> open(request.getOpen());
      case READ_CELLS -> readCells(request.getReadCells());
      case MUTATE -> canceller.runToItsEnd(request.getCall(), () -> mutate(packet.attachment()));
      case FETCH -> cursors.fetch(request.getFetch());
      case CLOSE_CURSOR -> acknowledge(() -> cursors.close(request.getCloseCursor()));
      case RELEASE_SNAPSHOT -> release(request.getReleaseSnapshot());
      case COMMIT ->
        canceller.runToItsEnd(
            request.getCall(), () -> commit(request.getCommit(), packet.attachment()));
      case CHANGE -> change(request.getChange());
      case DEFINE -> canceller.runToItsEnd(request.getCall(), () -> define(request.getDefine()));
      case CHECK ->
        acknowledge(
            () -> store.check(decode(request.getCheck(), packet.attachment()).writes()));
      case LOOK -> new CatalogRequests(store, outbox).answer(request.getLook());
      case DRAW ->
        sendNumber(store.nextValues(
            request.getDraw().getSequenceId(), request.getDraw().getCount()));
      case ESTIMATE_ROWS -> sendNumber(store.estimateRows(request.getEstimateRows()));
      case LAST_COMMIT_TIMESTAMP -> sendNumber(store.lastCommitTimestamp().orElse(-1));
      case LOCK_TABLE ->
        acknowledge(request.getCall(), () -> store.lockTable(request.getLockTable()));
      case UNLOCK_TABLE -> acknowledge(store::unlockTable);
      case PING -> acknowledge(() -> store.ping(PING_TIMEOUT));
      case KIND_NOT_SET -> throw Shapes.unknown("request");
    }
  }

  private void acknowledge(Runnable work) {
    work.run();
    outbox.send(Reply.getDefaultInstance());
  }

  private void acknowledge(long call, Runnable work) {
    acknowledge(() -> canceller.runToItsEnd(call, work));
  }

  private void sendNumber(long number) {
    outbox.send(Reply.newBuilder().setNumber(number).build());
  }

  private void define(SessionProto.Define request) {
    sendNumber(
        store.define(Messages.decode(Messages.DDL, request.getDdl()), request.getTimestamp()));
  }

  private void open(SessionProto.Open request) {
    ReadView view = view(request);
    PreparedPlan plan = plans.plan(request);
    @Nullable Object[] parameters = Messages.decodeValues(request.getParameters());
    cursors.open(request.getCursor(), () -> plan.open(parameters, view));
  }

  private void readCells(SessionProto.Open request) {
    ReadView view = view(request);
    CellScan scan = CellMessages.decodeScan(request.getPlan());
    cursors.open(request.getCursor(), () -> store.readCells(scan, view));
  }

  private void mutate(ByteReader in) {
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

  private ReadView view(SessionProto.Open request) {
    return new ReadView(
        snapshot(request.getSnapshot()),
        request.hasBefore() ? request.getBefore() : ReadView.UNBOUNDED);
  }

  /** Takes the snapshot if it is new: the request that named it first may have been refused. */
  private @Nullable Snapshot snapshot(long id) {
    if (id == 0) {
      return null;
    }
    return snapshots.computeIfAbsent(id, unknown -> {
      Protocol.checkRoomForSnapshot(snapshots.size());
      return Protocol.isSerializable(id) ? store.serializableSnapshot() : store.snapshot();
    });
  }

  private void release(long id) {
    Snapshot snapshot = snapshots.remove(id);
    if (snapshot != null) {
      snapshot.close();
    }
  }

  private void commit(SessionProto.Commit request, ByteReader batches) {
    Commit commit = decode(request, batches);
    sendNumber(committing(() -> store.commit(commit)));
    releaseUnlessKept(request.getReads(), request);
    for (int i = 0; i < request.getWritesCount(); i++) {
      releaseUnlessKept(request.getWrites(i).getReadAt(), request);
    }
  }

  private void releaseUnlessKept(long snapshot, SessionProto.Commit commit) {
    if (snapshot != commit.getKeeps()) {
      release(snapshot);
    }
  }

  private void change(SessionProto.Open request) {
    PreparedChange change = plans.change(request);
    @Nullable Object[] parameters = Messages.decodeValues(request.getParameters());
    long count;
    try {
      canceller.enter(request.getCursor());
      count = committing(() -> change.run(parameters));
    } finally {
      canceller.leave();
    }
    sendNumber(count);
  }

  private static <T> T committing(Supplier<T> work) {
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
          snapshot(write.getReadAt()),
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
    return new Commit(writes, request.getTimestamp(), snapshot(request.getReads()));
  }

  boolean hasRowsToStream() {
    return cursors.hasRowsToStream();
  }

  void stream() {
    cursors.stream();
  }

  /** Stops the running call from another thread, which it does not hold up. */
  void abort() {
    if (aborted.compareAndSet(false, true)) {
      canceller.cancelAll();
      Thread closer = new Thread(store::close, "bennu-abort");
      closer.setDaemon(true);
      closer.start();
    }
  }

  /** Closing the store releases its snapshots and its lock. */
  void close() {
    cursors.closeAll();
    store.close();
  }
}
