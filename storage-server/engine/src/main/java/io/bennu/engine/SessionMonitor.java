package io.bennu.engine;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.MonitorReply;
import io.bennu.api.admin.MonitorRequest;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Answers one session's {@link MonitorRequest}s. */
final class SessionMonitor {
  private final Engine engine;
  private final Session session;

  SessionMonitor(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
  }

  AdminReply answer(MonitorRequest request, BooleanSupplier cancelled) {
    return new MonitorReply.Rows(rows((MonitorRequest.Read) request, cancelled));
  }

  private List<List<@Nullable Object>> rows(MonitorRequest.Read read, BooleanSupplier cancelled) {
    return switch (read.view()) {
      case TABLETS -> List.of();
    };
  }
}
