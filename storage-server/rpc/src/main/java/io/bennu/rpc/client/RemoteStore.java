package io.bennu.rpc.client;

import com.google.protobuf.ByteString;
import io.bennu.api.Change;
import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.activity.Activity;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Plan;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Empty;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns each call of a session into a request. */
final class RemoteStore extends RemoteCatalog {
  private final RemoteSnapshots snapshots;
  private final WriteRequests writes;
  private final PlanSlots plans = new PlanSlots();
  private long lastCursor;
  private boolean mayHoldLock;

  RemoteStore(Conversation conversation) {
    super(conversation);
    snapshots = new RemoteSnapshots(conversation);
    writes = new WriteRequests(conversation, snapshots);
  }

  @Override
  public String databaseId() {
    return conversation.databaseId();
  }

  @Override
  public String viewpoint() {
    return conversation.viewpoint();
  }

  @Override
  public Activity activity() {
    return conversation.activity();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public OptionalLong lastCommitTimestamp() {
    Request request = Request.newBuilder()
        .setLastCommitTimestamp(SessionProto.Empty.getDefaultInstance())
        .build();
    long timestamp = conversation.call(request).reply().getNumber();
    return timestamp < 0 ? OptionalLong.empty() : OptionalLong.of(timestamp);
  }

  @Override
  public long define(Ddl ddl, long timestamp) {
    SessionProto.Define.Builder define = SessionProto.Define.newBuilder()
        .setDdl(Messages.encode(Messages.DDL, ddl))
        .setTimestamp(timestamp);
    conversation.start(0);
    return await(snapshots.newRequest().setDefine(define).setCall(++lastCursor), false);
  }

  @Override
  public AdminReply administer(AdminRequest request) {
    Request.Builder message = Request.newBuilder()
        .setAdminister(Messages.encode(Messages.ADMIN_REQUEST, request))
        .setCall(++lastCursor);
    conversation.start(0);
    return Messages.ADMIN_REPLY.read(awaitPacket(message, false).attachment());
  }

  @Override
  public PreparedPlan prepare(Plan plan) {
    return (parameters, view) -> open(plan, parameters, view);
  }

  private SessionProto.Open.Builder nextCursor(ReadView view) {
    SessionProto.Open.Builder open = SessionProto.Open.newBuilder()
        .setCursor(++lastCursor)
        .setSnapshot(snapshots.id(view.snapshot()));
    if (view.before() != ReadView.UNBOUNDED) {
      open.setBefore(view.before());
    }
    if (!view.hidden().isEmpty()) {
      view.hidden()
          .forEach((table, keys) -> open.addHidden(SessionProto.HiddenRows.newBuilder()
              .setTableId(table)
              .addAllKeys(
                  keys.stream().map(key -> ByteString.copyFrom(key.bytes())).toList())));
    }
    return open;
  }

  private Cursor open(Plan plan, @Nullable Object[] parameters, ReadView view) {
    SessionProto.Open.Builder open =
        nextCursor(view).setParameters(Messages.encodeValues(parameters));
    plans.refer(Messages.PLAN, plan, open);
    RemoteCursor cursor = new RemoteCursor(conversation, lastCursor);
    try {
      cursor.open(snapshots.newRequest().setOpen(open).build());
    } catch (BennuException e) {
      plans.forgetAfter(e, plan);
      return open(plan, parameters, view);
    }
    if (open.hasPlan()) {
      plans.confirm(plan, open.getPlanSlot());
    }
    return cursor;
  }

  @Override
  public Cursor readCells(CellScan scan, ReadView view) {
    SessionProto.Open.Builder open = nextCursor(view).setPlan(CellMessages.encode(scan));
    RemoteCursor cursor = new RemoteCursor(conversation, lastCursor);
    cursor.open(snapshots.newRequest().setReadCells(open).build());
    return cursor;
  }

  @Override
  public Mutated mutate(TableName table, List<RowMutation> rows) {
    writes.start(table, rows);
    SessionProto.Reply reply = awaitReply(
        snapshots.newRequest().setMutate(Empty.getDefaultInstance()).setCall(++lastCursor), true);
    mayHoldLock = false;
    return new Mutated(reply.getNumber(), reply.getHeldList(), reply.getSumsList());
  }

  @Override
  public PreparedChange prepare(Change change) {
    return parameters -> run(change, parameters);
  }

  private long run(Change change, @Nullable Object[] parameters) {
    SessionProto.Open.Builder open = SessionProto.Open.newBuilder()
        .setCursor(++lastCursor)
        .setParameters(Messages.encodeValues(parameters));
    plans.refer(Messages.CHANGE, change, open);
    conversation.start(0);
    long count;
    try {
      count = await(snapshots.newRequest().setChange(open), true);
    } catch (BennuException e) {
      plans.forgetAfter(e, change);
      return run(change, parameters);
    }
    if (open.hasPlan()) {
      plans.confirm(change, open.getPlanSlot());
    }
    return count;
  }

  /**
   * Sends the request that was started, and returns the number in its reply. Meanwhile a cancel is
   * aimed at the last cursor number.
   */
  private long await(Request.Builder request, boolean commits) {
    return awaitReply(request, commits).getNumber();
  }

  private SessionProto.Reply awaitReply(Request.Builder request, boolean commits) {
    return awaitPacket(request, commits).reply();
  }

  private Link.Received awaitPacket(Request.Builder request, boolean commits) {
    conversation.startAwaiting(lastCursor);
    try {
      conversation.finish(request.build());
      return conversation.reply(commits);
    } finally {
      // A cancel that came too late to stop the work has no effect.
      var unused = conversation.stopAwaiting();
    }
  }

  @Override
  public Snapshot snapshot() {
    return snapshots.create(false);
  }

  @Override
  public Snapshot serializableSnapshot() {
    return snapshots.create(true);
  }

  @Override
  public Staging stage() {
    return new RemoteStaging(
        writes,
        (step, commits) ->
            await(snapshots.newRequest().setStage(step).setCall(++lastCursor), commits));
  }

  @Override
  public long commit(Commit commit) {
    if (WriteRequests.isLarge(commit.writes())) {
      try (Staging staging = stage()) {
        staging.add(commit.writes());
        return staging.commit(commit.timestamp(), commit.reads());
      }
    }
    SessionProto.Commit.Builder message = writes.start(commit);
    long timestamp = await(snapshots.newRequest().setCommit(message).setCall(++lastCursor), true);
    mayHoldLock = false;
    snapshots.forget(commit.reads());
    for (Write write : commit.writes()) {
      snapshots.forget(write.readAt());
    }
    return timestamp;
  }

  @Override
  public void check(List<Write> given) {
    if (WriteRequests.isLarge(given)) {
      try (Staging staging = stage()) {
        staging.add(given);
        staging.check();
        return;
      }
    }
    SessionProto.Commit.Builder message = writes.start(new Commit(given, Commit.CLOCK));
    conversation.finish(snapshots.newRequest().setCheck(message).build());
    conversation.reply(false);
  }

  @Override
  public void lockTable(long tableId) {
    mayHoldLock = true;
    conversation.start(0);
    await(Request.newBuilder().setLockTable(tableId).setCall(++lastCursor), false);
  }

  @Override
  public void unlockTable() {
    if (mayHoldLock && conversation.isOpen()) {
      mayHoldLock = false;
      conversation.call(
          Request.newBuilder().setUnlockTable(Empty.getDefaultInstance()).build());
    }
  }

  @Override
  public void ping(Duration timeout) {
    Alarm alarm = new Alarm(
        timeout, () -> conversation.abandon("no answer in " + timeout.toMillis() + " ms"));
    try {
      conversation.call(Request.newBuilder().setPing(Empty.getDefaultInstance()).build());
    } finally {
      alarm.stop();
    }
  }

  @Override
  public void cancel() {
    conversation.cancel();
  }

  @Override
  public void close() {
    conversation.close();
  }
}
