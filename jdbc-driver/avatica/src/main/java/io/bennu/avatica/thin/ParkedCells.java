package io.bennu.avatica.thin;

import io.bennu.api.error.BennuException;
import io.bennu.jdbc.session.Parameters;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first rows of a large batch, which wait in the server. */
record ParkedCells(long batch, Consumer<Call> server) implements Parameters.Spill {
  /** A batch sends its rows ahead once they take this much memory. */
  static final long ABOVE_BYTES = 8 << 20;

  @Override
  public void append(Parameters rows) {
    @Nullable Object[] values = new Object[rows.rowCount() * rows.width()];
    Arrays.setAll(values, rows::value);
    server.accept(new Call.Park(batch, rows.width(), Arrays.asList(values)));
  }

  @Override
  public void close() {
    try {
      server.accept(new Call.Park(batch, 0, List.of()));
    } catch (BennuException ignored) {
      // The session has ended, and its batches with it.
    }
  }
}
