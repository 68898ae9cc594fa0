package io.bennu.cluster.read;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.exec.operator.FragmentRunner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has a fragment run on the ranges of a {@link RowRequest}, stretch after stretch. */
public final class FragmentFetch implements ReadAhead.Trips<Batch> {
  private static final int GROWTH = 8;

  private final Remainder left;
  private final FragmentRunner.Call call;
  private final FragmentRequest request;
  private long rowGoal;
  private long maxBytes;
  private @Nullable BennuException failure;

  /** {@code table} is the name of the regions. The request's bytes are those wanted of a reply. */
  public FragmentFetch(
      Calls calls,
      String table,
      RowRequest rows,
      FragmentRunner.Call call,
      FragmentRequest request) {
    this.left = new Remainder(calls, table, rows);
    this.call = call;
    this.request = request;
    this.rowGoal = Math.max(1, request.rowGoal());
    // Until a reply has shown how far it reduces, only a grouping may give as much as it reads.
    boolean small =
        call.fragment().plan() instanceof Plan.Aggregate groups && groups.keys().isEmpty();
    this.maxBytes = small ? RegionFragments.MAX_READ_BYTES : request.maxBytes();
  }

  @Override
  public boolean isDone() {
    return failure == null && left.isEmpty();
  }

  @Override
  public ReadAhead.Reply<Batch> trip() {
    if (failure != null) {
      throw failure;
    }
    ByteReader reply = left.ask(
        Service.FRAGMENT,
        (int) Math.min(Batch.MAX_ROWS, rowGoal),
        request.with(rowGoal, maxBytes)::write);
    List<Batch> batches = new ArrayList<>();
    long rows = 0;
    long bytes = 0;
    int kind;
    while ((kind = reply.getByte()) == RegionFragments.BATCH) {
      Batch batch = BatchCodec.read(reply, Batch.MAX_ROWS);
      batches.add(batch);
      rows += batch.rowCount();
      bytes += RegionFragments.heldBytes(batch);
    }
    if (kind == RegionFragments.FAILURE) {
      failure = SqlError.valueOf(reply.getString()).with(reply.getString());
    } else {
      left.pass(reply);
      if (call.measured() != null) {
        call.measured().accept(RegionFragments.MEASURES.readList(reply));
      }
    }
    rowGoal = rowGoal > Long.MAX_VALUE / GROWTH ? Long.MAX_VALUE : rowGoal * GROWTH;
    if (call.fragment().reduces()) {
      long fitting = maxBytes * request.maxBytes() / Math.max(1, bytes);
      maxBytes = Math.max(
          1, Math.min(RegionFragments.MAX_READ_BYTES, Math.min(GROWTH * maxBytes, fitting)));
    }
    return new ReadAhead.Reply<>(batches, rows, bytes);
  }
}
