package io.bennu.rpc.client;

import com.google.protobuf.ByteString;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.rpc.proto.SessionProto.Open;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which plans and changes the server holds for a session. The client alone decides what to replace,
 * so a miss costs no round trip, unless the server has run short of memory.
 */
final class PlanSlots {
  private final IdentityHashMap<Object, Integer> slots = new IdentityHashMap<>();
  private final @Nullable Object[] plans = new Object[Protocol.PLAN_SLOTS];
  private final long[] lastUse = new long[Protocol.PLAN_SLOTS];
  private long uses;

  /** Names the plan in the request, and adds its definition unless the server has it. */
  <T> void refer(RecordCodec<T> codec, T plan, Open.Builder open) {
    Integer slot = slots.get(plan);
    if (slot == null) {
      ByteString definition = Messages.encode(codec, plan);
      slot = definition.size() > Protocol.SMALL_PLAN_BYTES
          ? leastRecent(0, Protocol.LARGE_PLAN_SLOTS)
          : leastRecent(Protocol.LARGE_PLAN_SLOTS, Protocol.PLAN_SLOTS);
      slots.remove(plans[slot]);
      plans[slot] = null;
      open.setPlan(definition);
    }
    lastUse[slot] = ++uses;
    open.setPlanSlot(slot);
  }

  /** Notes that the server took a definition. After a failed run, it may or may not have. */
  void confirm(Object plan, int slot) {
    plans[slot] = plan;
    slots.put(plan, slot);
  }

  /**
   * Returns if the server has only let the plan go, which is then sent again. Throws any other
   * failure.
   */
  void forgetAfter(BennuException failure, Object plan) {
    if (failure.error() != SqlError.PLAN_FORGOTTEN || !slots.containsKey(plan)) {
      throw failure;
    }
    slots.clear();
    Arrays.fill(plans, null);
  }

  private int leastRecent(int from, int to) {
    int oldest = from;
    for (int slot = from + 1; slot < to; slot++) {
      if (lastUse[slot] < lastUse[oldest]) {
        oldest = slot;
      }
    }
    return oldest;
  }
}
