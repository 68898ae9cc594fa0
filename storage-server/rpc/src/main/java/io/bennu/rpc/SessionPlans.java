package io.bennu.rpc;

import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.Expendable;
import io.bennu.api.plan.PlanCheck;
import io.bennu.rpc.proto.SessionProto.Open;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import org.jspecify.annotations.Nullable;

/** The plans and changes that a session has prepared, in slots that its client chooses. */
final class SessionPlans {
  private final Store store;
  private final Expendable<@Nullable Object[]> slots =
      new Expendable<>(() -> new Object[Protocol.PLAN_SLOTS]);

  SessionPlans(Store store) {
    this.store = store;
  }

  PreparedPlan plan(Open request) {
    int slot = slot(request);
    return request.hasPlan()
        ? keep(
            slot,
            store.prepare(PlanCheck.checked(Messages.decode(Messages.PLAN, request.getPlan()))))
        : held(slot, PreparedPlan.class);
  }

  PreparedChange change(Open request) {
    int slot = slot(request);
    return request.hasPlan()
        ? keep(
            slot,
            store.prepare(PlanCheck.checked(Messages.decode(Messages.CHANGE, request.getPlan()))))
        : held(slot, PreparedChange.class);
  }

  private <T> T keep(int slot, T prepared) {
    slots.get()[slot] = prepared;
    return prepared;
  }

  private static int slot(Open request) {
    int slot = request.getPlanSlot();
    if (slot < 0 || slot >= Protocol.PLAN_SLOTS) {
      throw Protocol.violation("there is no plan slot " + slot);
    }
    if (slot >= Protocol.LARGE_PLAN_SLOTS && request.getPlan().size() > Protocol.SMALL_PLAN_BYTES) {
      throw Protocol.violation("the plan is too large for slot " + slot);
    }
    return slot;
  }

  private <T> T held(int slot, Class<T> type) {
    Object prepared = slots.get()[slot];
    if (prepared == null) {
      throw SqlError.PLAN_FORGOTTEN.with("Plan slot " + slot + " is empty. Send the plan again.");
    } else if (!type.isInstance(prepared)) {
      throw Protocol.violation("plan slot " + slot + " holds another kind of plan");
    }
    return type.cast(prepared);
  }
}
