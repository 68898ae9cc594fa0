package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.admin.Measures;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.key.Key;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.node.Handler;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.operator.Fragment;
import java.util.function.Supplier;

/**
 * Runs a {@link Fragment} on the next stretch of a {@link RowRequest}'s rows. The request holds all
 * that it needs to know of the table, so any server can go on where another has stopped.
 *
 * <pre>
 * request  a {@link RowRequest} with a state, a {@link FragmentRequest}
 * reply    batches, each as 1 and a {@link BatchCodec batch}; then an end or a failure
 * end      0, the bound up to which it has read, and if asked each operator's {@link Measures}
 * failure  2, the name of a {@link SqlError}, a message: what follows those batches
 * </pre>
 */
public final class RegionFragments implements Handler {
  static final int END = 0;
  static final int BATCH = 1;
  static final int FAILURE = 2;
  static final long MAX_READ_BYTES = 1 << 30;
  static final RecordCodec<Measures> MEASURES = RecordCodec.of(Measures.class);

  /** A fragment that reduces its rows to more than this runs again on fewer. */
  private static final int MAX_REDUCED_BYTES = 16 << 20;

  private static final int SHRINKING = 16;
  private static final int KEPT_PLAN_BYTES = 1 << 20;

  private record Compiled(Fragment fragment, RowKeys rowKeys, CompiledPlan plan) {}

  private final RegionRows rows;
  private final Cache<Key, Compiled> compiled = Caffeine.newBuilder()
      .maximumWeight(KEPT_PLAN_BYTES)
      .<Key, Compiled>weigher((bytes, plan) -> bytes.bytes().length)
      .executor(Runnable::run)
      .build();

  public RegionFragments(RegionRows rows) {
    this.rows = rows;
  }

  /** About what a batch takes once it is read from a reply. */
  static long heldBytes(Batch batch) {
    return batch.byteSize() + batch.rowCount();
  }

  @Override
  public void answer(Region region, ByteReader body, ByteWriter reply) {
    RowRequest source = RowRequest.read(body);
    FragmentRequest request = FragmentRequest.read(body);
    Compiled code = compiled.get(Key.wrap(request.fragment()), RegionFragments::compile);
    int start = reply.size();
    for (long maxRows = Long.MAX_VALUE; ; reply.truncate(start)) {
      try (Stretch stretch =
          new Stretch(rows, region, source, request, code.fragment, code.rowKeys, maxRows)) {
        if (run(code, request, stretch, reply)) {
          return;
        }
        maxRows = Math.max(1, stretch.rowsRead() / SHRINKING);
      }
    }
  }

  private static Compiled compile(Key bytes) {
    Fragment fragment = Fragment.fromBytes(bytes.bytes());
    return new Compiled(
        fragment,
        new RowKeys(fragment.scan().table()),
        CompiledPlan.ofFragment(fragment.planToRun(), Meters.NONE));
  }

  /** False if the reply has grown too large. */
  private static boolean run(
      Compiled code, FragmentRequest request, Stretch stretch, ByteWriter reply) {
    Plan plan = code.fragment.planToRun();
    Meters meters = request.measured() ? Meters.of(plan, false) : Meters.NONE;
    CompiledPlan operators = request.measured() ? CompiledPlan.ofFragment(plan, meters) : code.plan;
    int whole = reply.size();
    try (Cursor batches = operators.open(request.values(), stretch, stretch::isOverdue)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        reply.putByte(BATCH);
        BatchCodec.write(batch, reply);
        whole = reply.size();
        stretch.noteGiven(batch.rowCount(), heldBytes(batch));
        if (whole > MAX_REDUCED_BYTES && stretch.rowsRead() > 1) {
          return false;
        }
      }
    } catch (BennuException e) {
      // The rows before it may be all that the query takes.
      BennuException failure = stretch.isOverdue() ? Stretch.overdue() : e;
      reply.truncate(whole);
      reply.putByte(FAILURE);
      reply.putString(failure.error().name());
      reply.putString(requireNonNull(failure.getMessage()));
      return true;
    }
    reply.putByte(END);
    RowRequest.putKey(stretch.reached(), reply);
    if (request.measured()) {
      MEASURES.writeList(Lists.map(meters.inOrder(plan), Supplier::get), reply);
    }
    return true;
  }
}
