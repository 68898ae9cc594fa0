package io.bennu.rpc;

import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.rpc.proto.SessionProto.Open;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import org.jspecify.annotations.Nullable;

/** The plans and changes that a session has prepared, in slots that its client chooses. */
final class SessionPlans {
  private final Store store;
  private final @Nullable Object[] slots = new Object[Protocol.PLAN_SLOTS];

  SessionPlans(Store store) {
    this.store = store;
  }

  PreparedPlan plan(Open request) {
    int slot = slot(request);
    if (request.hasPlan()) {
      slots[slot] = store.prepare(Messages.decode(Messages.PLAN, request.getPlan()));
    }
    return held(slot, PreparedPlan.class);
  }

  PreparedChange change(Open request) {
    int slot = slot(request);
    if (request.hasPlan()) {
      slots[slot] = store.prepare(Messages.decode(Messages.CHANGE, request.getPlan()));
    }
    return held(slot, PreparedChange.class);
  }

  private int slot(Open request) {
    int slot = request.getPlanSlot();
    if (slot < 0 || slot >= slots.length) {
      throw Protocol.violation("there is no plan slot " + slot);
    }
    if (slot >= Protocol.LARGE_PLAN_SLOTS && request.getPlan().size() > Protocol.SMALL_PLAN_BYTES) {
      throw Protocol.violation("the plan is too large for slot " + slot);
    }
    return slot;
  }

  private <T> T held(int slot, Class<T> type) {
    Object prepared = slots[slot];
    if (prepared == null || !type.isInstance(prepared)) {
      throw Protocol.violation("plan slot " + slot + " is empty, or holds another kind of plan");
    }
    return type.cast(prepared);
  }
}
