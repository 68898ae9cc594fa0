package io.bennu.rpc;

import com.google.protobuf.ByteString;
import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.cell.CellScan;
import io.bennu.api.io.Shapes;
import io.bennu.api.key.Key;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Packet;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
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
  private final SessionSnapshots snapshots;
  private final SessionCommits commits;
  private final SessionStatements statements;
  private final AtomicBoolean aborted = new AtomicBoolean();

  Session(Store store, ByteString secret, Outbox outbox, MemoryClaim memory) {
    this.store = store;
    this.secret = secret;
    this.outbox = outbox;
    this.memory = memory;
    canceller = new Canceller(store);
    statements = new SessionStatements(store.activity());
    plans = new SessionPlans(store);
    snapshots = new SessionSnapshots(store);
    commits = new SessionCommits(store, snapshots, outbox, memory);
    cursors = new SessionCursors(canceller, outbox);
  }

  ByteString secret() {
    return secret;
  }

  Canceller canceller() {
    return canceller;
  }

  /** The action runs on another thread if CANCEL SESSION is about to close the store. */
  void welcome(Runnable onCancelled) {
    store.activity().onCancelled(onCancelled);
    outbox.send(Reply.newBuilder()
        .setWelcome(SessionProto.Welcome.newBuilder()
            .setDatabaseId(store.databaseId())
            .setViewpoint(store.viewpoint())
            .setSecret(secret))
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
      statements.enter(request);
      for (int i = 0; i < request.getTakeSnapshotsCount(); i++) {
        snapshots.get(request.getTakeSnapshots(i));
      }
      run(request, packet);
    } catch (RuntimeException | Error e) {
      statements.fail(e);
      if (request.hasFetch() || request.hasReleaseSnapshot() || request.hasNote()) {
        throw e;
      }
      outbox.sendError(e);
    } finally {
      statements.leave();
    }
  }

  private void run(Request request, Packet packet) {
    switch (request.getKindCase()) {
      case OPEN -> open(request.getOpen());
      case READ_CELLS -> readCells(request.getReadCells());
      case MUTATE ->
        canceller.runToItsEnd(request.getCall(), () -> commits.mutate(packet.attachment()));
      case FETCH -> cursors.fetch(request.getFetch());
      case CLOSE_CURSOR -> acknowledge(() -> cursors.close(request.getCloseCursor()));
      case RELEASE_SNAPSHOT -> snapshots.release(request.getReleaseSnapshot());
      case COMMIT ->
        canceller.runToItsEnd(
            request.getCall(), () -> commits.commit(request.getCommit(), packet.attachment()));
      case STAGE ->
        canceller.runToItsEnd(
            request.getCall(), () -> commits.stage(request.getStage(), packet.attachment()));
      case CHANGE -> change(request.getChange());
      case DEFINE -> canceller.runToItsEnd(request.getCall(), () -> define(request.getDefine()));
      case ADMINISTER -> administer(request);
      case CHECK -> acknowledge(() -> commits.check(request.getCheck(), packet.attachment()));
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
      case NOTE -> statements.note(request.getNote());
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

  private void administer(Request request) {
    AdminReply reply;
    try {
      canceller.enter(request.getCall());
      reply = store.administer(Messages.decode(Messages.ADMIN_REQUEST, request.getAdminister()));
    } finally {
      canceller.leave();
    }
    Messages.ADMIN_REPLY.write(reply, outbox.start(0));
    outbox.finish(Reply.getDefaultInstance());
  }

  private void open(SessionProto.Open request) {
    ReadView view = view(request);
    PreparedPlan plan = plans.plan(request);
    @Nullable Object[] parameters = Messages.decodeValues(request.getParameters());
    cursors.open(request.getCursor(), () -> statements.track(plan.open(parameters, view)));
  }

  private void readCells(SessionProto.Open request) {
    ReadView view = view(request);
    CellScan scan = CellMessages.decodeScan(request.getPlan());
    cursors.open(request.getCursor(), () -> statements.track(store.readCells(scan, view)));
  }

  private ReadView view(SessionProto.Open request) {
    Map<Long, List<Key>> hidden = request.getHiddenCount() == 0 ? Map.of() : new HashMap<>();
    for (int i = 0; i < request.getHiddenCount(); i++) {
      hidden.put(
          request.getHidden(i).getTableId(),
          request.getHidden(i).getKeysList().stream()
              .map(key -> Key.wrap(key.toByteArray()))
              .toList());
    }
    return new ReadView(
        snapshots.get(request.getSnapshot()),
        request.hasBefore() ? request.getBefore() : ReadView.UNBOUNDED,
        hidden);
  }

  private void change(SessionProto.Open request) {
    PreparedChange change = plans.change(request);
    @Nullable Object[] parameters = Messages.decodeValues(request.getParameters());
    long count;
    try {
      canceller.enter(request.getCursor());
      count = SessionCommits.committing(() -> change.run(parameters));
    } finally {
      canceller.leave();
    }
    sendNumber(count);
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
    commits.dropStaged();
    store.close();
  }
}
