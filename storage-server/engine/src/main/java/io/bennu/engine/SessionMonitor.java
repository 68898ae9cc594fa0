package io.bennu.engine;

import io.bennu.api.activity.ActivityViews;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.MonitorReply;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.error.SqlError;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.heat.HeatViews;
import io.bennu.engine.monitor.StorageViews;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers one of a session's {@link MonitorRequest}s. */
record SessionMonitor(Engine engine, Session session, BooleanSupplier cancelled) {
  AdminReply answer(MonitorRequest request) {
    if (request instanceof MonitorRequest.Read read) {
      return new MonitorReply.Rows(rows(read));
    } else if (request instanceof MonitorRequest.TakeMeasures) {
      return session.measures.take();
    } else if (request instanceof MonitorRequest.MeasureNext next) {
      session.measures.measureNext(next.number());
    } else if (request instanceof MonitorRequest.CancelQuery query) {
      activity().cancelQuery(query.id());
    } else {
      activity().cancelSession(((MonitorRequest.CancelSession) request).id());
    }
    return AdminReply.DONE;
  }

  private ActivityViews activity() {
    return new ActivityViews(session.activity());
  }

  private List<List<@Nullable Object>> rows(MonitorRequest.Read read) {
    return switch (read.view()) {
      case SESSIONS -> activity().sessions();
      case QUERIES -> activity().queries();
      case SLOW_QUERIES -> activity().slowQueries();
      case HEAT -> heated(views -> views.cells(read.tables()));
      case HOT_SPOTS -> heated(views -> views.spots(read.tables()));
      case TABLETS -> stored(views -> views.tablets(read.tables()));
      case STORAGE -> stored(views -> views.storage(read.tables()));
    };
  }

  private <T> T stored(Function<StorageViews, T> work) {
    return pinned(pin -> work.apply(new StorageViews(
        engine.parts().catalog(),
        session.caller().rights(),
        session.caller().tenant(),
        id -> !engine.definer().drafts().has(id),
        pin,
        this::checkCancelled)));
  }

  private <T> T heated(Function<HeatViews, T> work) {
    return pinned(pin -> work.apply(new HeatViews(
        engine.heat(),
        engine.parts().catalog(),
        session.caller().rights(),
        session.caller().tenant(),
        id -> !engine.definer().drafts().has(id),
        pin,
        this::checkCancelled)));
  }

  private <T> T pinned(Function<Readers.Pin, T> work) {
    Readers.Pins pins = engine.parts().readers().newSession();
    try {
      return work.apply(pins.pinTablets(null));
    } finally {
      pins.close();
    }
  }

  private void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }
}
